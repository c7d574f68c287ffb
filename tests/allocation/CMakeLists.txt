# libcoll is linked in statically, so that the linker can wrap its allocations and no library's.
add_library(failing_allocator OBJECT failing_allocator.c)
target_link_libraries(failing_allocator PUBLIC coll_support Threads::Threads)
target_link_options(failing_allocator INTERFACE -no-pie)
foreach(function malloc calloc realloc reallocarray aligned_alloc strdup fmemopen open_memstream free)
  target_link_options(failing_allocator INTERFACE LINKER:--wrap=${function})
endforeach()

coll_test_program(short_of_memory_native SOURCES native_program.c USES coll_runtime failing_allocator)
# One ABI is enough, as both have the same source. MPICH starts sooner.
if(mpich IN_LIST COLL_MPI_ABIS)
  coll_test_program(short_of_memory_mpich SOURCES mpi_program.c USES coll_mpi_mpich failing_allocator)
endif()
