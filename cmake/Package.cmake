# What an installed tree has beyond the targets' own files, and the Debian package of it.
include(CMakePackageConfigHelpers)

install(TARGETS coll EXPORT coll LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(DIRECTORY include/coll DESTINATION include)
install(EXPORT coll NAMESPACE coll:: FILE coll-config.cmake DESTINATION lib/cmake/coll)
write_basic_package_version_file(coll-config-version.cmake COMPATIBILITY AnyNewerVersion)
configure_file(cmake/coll.pc.in coll.pc @ONLY)
configure_file(cmake/modulefile.in modulefile @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/coll-config-version.cmake DESTINATION lib/cmake/coll)
install(FILES ${PROJECT_BINARY_DIR}/coll.pc DESTINATION lib/pkgconfig)
install(FILES ${PROJECT_BINARY_DIR}/modulefile DESTINATION share/modulefiles/libcoll
        RENAME ${PROJECT_VERSION})
install(FILES README.md LICENSE DESTINATION share/doc/libcoll)
install(DIRECTORY docs examples DESTINATION share/doc/libcoll PATTERN CMakeLists.txt EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The libcoll contributors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
