coll_layer(launcher SOURCES proxy.c */*.c USES coll_transport coll_bootstrap)

add_executable(collrun main.c)
target_link_libraries(collrun PRIVATE coll_launcher)
# Each library that it does not use would still be loaded on every host.
target_link_options(collrun PRIVATE LINKER:--as-needed)
install(TARGETS collrun)
