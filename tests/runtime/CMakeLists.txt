coll_unit_tests(coll_runtime)
coll_test_program(random_calls SOURCES random_calls.c model.c USES coll_runtime)
coll_test_program(scenarios SOURCES scenarios.c USES coll_runtime)
coll_test_program(faults SOURCES faults.c USES coll)
