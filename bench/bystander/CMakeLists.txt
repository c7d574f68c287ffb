file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(abi ${COLL_PROGRAM_ABIS})
  add_executable(bystander_${abi} ${sources})
  target_link_libraries(bystander_${abi} PRIVATE coll_support MPI::${abi} Threads::Threads)
  set_target_properties(bystander_${abi} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
endforeach()
