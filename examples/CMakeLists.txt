add_executable(example_pi pi.c)
target_link_libraries(example_pi PRIVATE coll)
