add_subdirectory(collrun)
