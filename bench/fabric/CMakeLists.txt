# Asks the compiler: in a cross build, find_path would find the build machine's header.
include(CheckIncludeFile)
check_include_file(valgrind/callgrind.h HAVE_CALLGRIND_H)
if(NOT HAVE_CALLGRIND_H)
  return()
endif()
add_executable(counted_calls counted_calls.c)
target_include_directories(counted_calls SYSTEM PRIVATE ${UCX_INCLUDE_DIRS})
target_link_libraries(counted_calls PRIVATE coll ${CMAKE_DL_LIBS})
# So that libcoll and UCX call its counting wrappers.
set_target_properties(counted_calls PROPERTIES ENABLE_EXPORTS ON
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
