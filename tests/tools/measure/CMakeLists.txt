if(openmpi IN_LIST COLL_MPI_ABIS)
  add_library(lopsided_host MODULE lopsided_host.c)
  target_compile_options(lopsided_host PRIVATE -fno-sanitize=all)
  target_link_options(lopsided_host PRIVATE -fno-sanitize=all)
  target_link_libraries(lopsided_host PRIVATE MPI::openmpi_headers ${CMAKE_DL_LIBS})
  set_target_properties(lopsided_host PROPERTIES
                        PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endif()
