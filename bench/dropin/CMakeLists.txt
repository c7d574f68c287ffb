foreach(abi ${COLL_PROGRAM_ABIS})
  add_executable(dropin_costs_${abi} costs.c)
  target_link_libraries(dropin_costs_${abi} PRIVATE coll_support MPI::${abi})
  set_target_properties(dropin_costs_${abi} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
endforeach()
