file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(collinfo ${sources})
target_link_libraries(collinfo PRIVATE coll_tools_common coll_bootstrap coll_report)
install(TARGETS collinfo)
