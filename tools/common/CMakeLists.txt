coll_layer(tools_common SOURCES *.c USES coll_tuning)
