if(openmpi IN_LIST COLL_MPI_ABIS)
  coll_test_library(lopsided_host lopsided_host.c)
  target_link_libraries(lopsided_host PRIVATE MPI::openmpi_headers ${CMAKE_DL_LIBS})
endif()
