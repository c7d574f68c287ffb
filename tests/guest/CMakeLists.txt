add_library(count_registrations MODULE count_registrations.c)
set_target_properties(count_registrations PROPERTIES
                      PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
coll_test_program(pinned_memory SOURCES pinned_memory.c USES coll_runtime)
