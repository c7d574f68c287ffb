add_executable(large_start large_start.c)
target_link_libraries(large_start PRIVATE coll_runtime)
set_target_properties(large_start PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

target_link_options(large_start PRIVATE LINKER:--wrap=deaths_patrol)
