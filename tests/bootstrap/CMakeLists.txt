coll_test_program(trade SOURCES trade.c USES coll_bootstrap)
coll_unit_tests(coll_bootstrap)
