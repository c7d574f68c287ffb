coll_layer(algorithms SOURCES *.c */*.c USES coll_topology)
