coll_test_program(trade SOURCES trade.c USES coll_bootstrap)
