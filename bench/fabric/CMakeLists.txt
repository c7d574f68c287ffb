find_path(CALLGRIND_INCLUDE_DIR valgrind/callgrind.h)
if(NOT CALLGRIND_INCLUDE_DIR)
  return()
endif()
add_executable(counted_calls counted_calls.c)
target_include_directories(counted_calls SYSTEM PRIVATE ${CALLGRIND_INCLUDE_DIR} ${UCX_INCLUDE_DIRS})
target_link_libraries(counted_calls PRIVATE coll ${CMAKE_DL_LIBS})
# So that libcoll and UCX call its counting wrappers.
set_target_properties(counted_calls PROPERTIES ENABLE_EXPORTS ON
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
