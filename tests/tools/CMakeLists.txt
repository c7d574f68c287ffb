add_subdirectory(collrun)
add_subdirectory(measure)
