coll_layer(topology SOURCES *.c USES coll_support PkgConfig::HWLOC)
