add_subdirectory(dropin)
