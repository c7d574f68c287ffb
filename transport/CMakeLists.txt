coll_layer(transport SOURCES network/*.c shared_memory/*.c USES coll_topology coll_heap_core PkgConfig::UCX PkgConfig::NUMA Threads::Threads)
add_subdirectory(bootstrap)
