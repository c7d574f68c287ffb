coll_unit_tests(coll_transport)

# test_memory_orders.py compiles this itself. The target gives it the warnings and the linter.
coll_test_program(frames_on_threads SOURCES frames_on_threads.c USES coll_transport)
