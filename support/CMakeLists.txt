coll_layer(support SOURCES *.c */*.c USES m)
