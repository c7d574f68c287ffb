coll_layer(measure SOURCES batch.c communicator.c exercise.c must.c options.c statistics.c world.c
           USES coll_tools_common coll_runtime m)
if(NOT COLL_SANITIZE)
  # Writing the input is not timed, but takes from the tuner's time unless it is vectorised.
  set_source_files_properties(exercise.c PROPERTIES COMPILE_OPTIONS -O3)
endif()

coll_layer(backend_native SOURCES backend_native.c USES coll_measure)
foreach(abi ${COLL_PROGRAM_ABIS})
  coll_layer(backend_${abi} SOURCES backend_mpi.c USES coll_measure coll_mpi_${abi})
endforeach()

# Makes FOLDER/NAME from the folder's sources and the given libraries, and for each MPI the variant
# libexec/NAME-<abi>, which the first hands over to. The target NAME_all builds them all.
function(coll_measuring_tool name folder)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_library(${name}_parts OBJECT ${sources})
  target_link_libraries(${name}_parts PUBLIC coll_measure ${ARGN})
  add_executable(${name})
  target_link_libraries(${name} PRIVATE ${name}_parts coll_backend_native)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  install(TARGETS ${name} DESTINATION ${folder})
  add_custom_target(${name}_all DEPENDS ${name})
  foreach(abi ${COLL_PROGRAM_ABIS})
    add_executable(${name}-${abi})
    target_link_libraries(${name}-${abi} PRIVATE ${name}_parts coll_backend_${abi})
    set_target_properties(${name}-${abi} PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
    install(TARGETS ${name}-${abi} DESTINATION libexec)
    add_dependencies(${name}_all ${name}-${abi})
  endforeach()
endfunction()
