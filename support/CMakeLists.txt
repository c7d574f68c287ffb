coll_layer(support SOURCES *.c USES m)
