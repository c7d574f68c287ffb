coll_layer(transport SOURCES *.c USES coll_topology PkgConfig::UCX PkgConfig::NUMA Threads::Threads)
add_subdirectory(bootstrap)
add_subdirectory(launcher)
