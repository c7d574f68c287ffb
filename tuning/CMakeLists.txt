# The built-in table goes into the library as bytes.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS builtin.json)
file(READ builtin.json table HEX)
string(REGEX REPLACE "(..)" "0x\\1," table ${table})
file(CONFIGURE OUTPUT builtin_table.inc CONTENT "${table}\n")

coll_layer(tuning SOURCES *.c USES coll_algorithms PkgConfig::JANSSON)
target_include_directories(coll_tuning PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
install(FILES table.schema.json DESTINATION share/libcoll)
