coll_unit_tests(coll_launcher)
coll_test_program(wrong_key SOURCES wrong_key.c USES coll_launcher)
coll_test_program(deserter SOURCES deserter.c USES coll)
