coll_layer(heap_core SOURCES *.c USES coll_support Threads::Threads ${CMAKE_DL_LIBS})

# libcoll_heap.so lands in every process, so it takes no sanitizer's library with it. Without
# -fno-builtin, the compiler may turn the code of calloc into a call of calloc.
add_library(coll_heap SHARED preload/malloc.c heap.c runs.c backing.c)
target_include_directories(coll_heap PRIVATE $<TARGET_PROPERTY:coll_heap_core,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_options(coll_heap PRIVATE -O2 -fno-builtin -fno-sanitize=all)
target_link_options(coll_heap PRIVATE -fno-sanitize=all LINKER:--no-undefined LINKER:-z,now)
target_link_libraries(coll_heap PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(coll_heap PROPERTIES INSTALL_RPATH "")
install(TARGETS coll_heap LIBRARY DESTINATION lib)
