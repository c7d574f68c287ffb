# What a wheel carries beside the Python files: the C library, under its soname, and its header.
install(FILES $<TARGET_FILE:coll> DESTINATION libcoll/lib RENAME libcoll.so.1 COMPONENT wheel)
install(FILES ${PROJECT_SOURCE_DIR}/include/coll/coll.h DESTINATION libcoll/include/coll COMPONENT wheel)
