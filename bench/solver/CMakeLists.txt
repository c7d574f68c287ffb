# The demo's program. It links the MPI alone.
if(openmpi IN_LIST COLL_MPI_ABIS)
  add_executable(demo_solver solver.c)
  target_link_libraries(demo_solver PRIVATE MPI::openmpi)
  set_target_properties(demo_solver PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
endif()
