file(GLOB parts RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM parts main.c)
coll_layer(launcher SOURCES ${parts} USES coll_transport coll_bootstrap)

add_executable(collrun main.c)
target_link_libraries(collrun PRIVATE coll_launcher)
# Each library that it does not use would still be loaded on every host.
target_link_options(collrun PRIVATE LINKER:--as-needed)
install(TARGETS collrun)
