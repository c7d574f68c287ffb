coll_unit_tests(coll_heap_core)
coll_test_program(malloc_family SOURCES malloc_family.c USES coll_support Threads::Threads)
target_compile_options(malloc_family PRIVATE -fno-builtin)
