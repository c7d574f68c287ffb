file(GLOB cases CONFIGURE_DEPENDS cases/*.c)
file(GLOB modules CONFIGURE_DEPENDS modules/*.c)

# A test library that is built for one MPI: build/tests/NAME_ABI.so.
function(coll_test_module name abi)
  coll_test_library(${name}_${abi} ${ARGN})
  target_include_directories(${name}_${abi} PRIVATE
                             $<TARGET_PROPERTY:coll_${abi}_layer,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(${name}_${abi} PRIVATE MPI::${abi} ${CMAKE_DL_LIBS})
endfunction()

foreach(soname libcuda.so.1 libhsa-runtime64.so.1 libze_loader.so.1)
  coll_test_library(made_up_${soname} made_up_gpu/made_up_gpu.c)
  target_link_options(made_up_${soname} PRIVATE LINKER:-soname=${soname})
  set_target_properties(made_up_${soname} PROPERTIES SUFFIX "")
endforeach()

foreach(abi ${COLL_MPI_ABIS})
  coll_test_program(cases_${abi} SOURCES ${cases} USES coll_support MPI::${abi} Threads::Threads)
  coll_test_program(linked_tool_${abi} SOURCES linked_tool.c USES coll_mpi_${abi})
  coll_test_program(sessions_${abi} SOURCES sessions.c USES MPI::${abi})
  coll_test_program(session_threads_${abi} SOURCES session_threads.c USES MPI::${abi} Threads::Threads)
  coll_test_program(absent_ranks_${abi} SOURCES absent_ranks.c USES MPI::${abi})
  coll_test_module(plugin ${abi} cases/cases.c cases/results.c)
  add_custom_target(mpi_tests_${abi} DEPENDS coll_mpi cases_${abi} linked_tool_${abi}
                    plugin_${abi} made_up_network)
  foreach(source ${modules})
    get_filename_component(name ${source} NAME_WE)
    coll_test_module(${name} ${abi} ${source})
    add_dependencies(mpi_tests_${abi} ${name}_${abi})
  endforeach()
endforeach()

if(openmpi IN_LIST COLL_MPI_ABIS)
  add_library(wide_integers_host SHARED wide_integers.c)
  target_compile_definitions(wide_integers_host PRIVATE HOST)
  target_link_libraries(wide_integers_host PRIVATE MPI::openmpi ${CMAKE_DL_LIBS})
  set_target_properties(wide_integers_host PROPERTIES C_VISIBILITY_PRESET default
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  coll_test_program(wide_integers SOURCES wide_integers.c USES wide_integers_host MPI::openmpi)
  set_property(TARGET wide_integers APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
endif()
