coll_layer(tuning SOURCES *.c USES coll_algorithms PkgConfig::JANSSON)
install(FILES table.schema.json DESTINATION share/libcoll)
