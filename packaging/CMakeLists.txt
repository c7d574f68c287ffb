# What an installed tree has beyond the targets' own files, and the Debian package of it.
include(CMakePackageConfigHelpers)
set(root ${PROJECT_SOURCE_DIR})
set(here ${CMAKE_CURRENT_BINARY_DIR})

install(TARGETS coll EXPORT coll LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(DIRECTORY ${root}/include/coll DESTINATION include)
install(EXPORT coll NAMESPACE coll:: FILE coll-config.cmake DESTINATION lib/cmake/coll)
write_basic_package_version_file(coll-config-version.cmake COMPATIBILITY AnyNewerVersion)
configure_file(coll.pc.in coll.pc @ONLY)
configure_file(modulefile.in modulefile @ONLY)
configure_file(modulefile_on.in modulefile_on @ONLY)
configure_file(modulefile_heap.in modulefile_heap @ONLY)
install(FILES ${here}/coll-config-version.cmake DESTINATION lib/cmake/coll)
install(FILES ${here}/coll.pc DESTINATION lib/pkgconfig)
install(FILES ${here}/modulefile DESTINATION share/modulefiles/libcoll RENAME ${PROJECT_VERSION})
install(FILES ${here}/modulefile_on DESTINATION share/modulefiles/libcoll-on RENAME ${PROJECT_VERSION})
install(FILES ${here}/modulefile_heap DESTINATION share/modulefiles/libcoll-heap RENAME ${PROJECT_VERSION})
install(FILES open-mpi-4.conf DESTINATION share/libcoll)
install(FILES ${root}/README.md ${root}/CHANGELOG.md ${root}/LICENSE DESTINATION share/doc/libcoll)
install(DIRECTORY ${root}/docs ${root}/examples DESTINATION share/doc/libcoll
        PATTERN CMakeLists.txt EXCLUDE)

# Makes the man page NAME(SECTION) of pages of the manual.
function(coll_man_page name section summary)
  list(TRANSFORM ARGN PREPEND ${root}/ OUTPUT_VARIABLE sources)
  add_custom_command(OUTPUT ${name}.${section} DEPENDS man_page.awk ${sources} VERBATIM
                     COMMAND awk -v name=${name} -v section=${section} -v summary=${summary}
                             -v version=${PROJECT_VERSION}
                             -f ${CMAKE_CURRENT_SOURCE_DIR}/man_page.awk ${sources} > ${name}.${section})
  add_custom_target(man_${name} ALL DEPENDS ${name}.${section})
  install(FILES ${here}/${name}.${section} DESTINATION share/man/man${section})
endfunction()
coll_man_page(collrun 1 "start a job on one machine or many" docs/reference/collrun.md)
coll_man_page(collbench 1 "measure collectives by size and algorithm" docs/reference/collbench.md)
coll_man_page(colltune 1 "measure a cluster and write its tuning table" docs/reference/colltune.md
              docs/reference/tables.md)
coll_man_page(collinfo 1 "examine a cluster, a table, a choice or a report" docs/reference/collinfo.md)
coll_man_page(coll 3 "teams and collectives in C" docs/api.md docs/reference/api.md include/coll/coll.h)
coll_man_page(libcoll 7 "faster collectives behind any MPI" docs/start.md docs/tuning.md docs/report.md docs/reference/report.md
              docs/diagnosis.md docs/site.md docs/reference/settings.md docs/reference/mpi.md
              docs/reference/shared-buffers.md docs/reference/network.md docs/reference/failures.md)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The libcoll contributors <nobody@libcoll.invalid>" CACHE STRING
    "The Debian package's maintainer")
string(TIMESTAMP package_date "%a, %d %b %Y %H:%M:%S +0000" UTC)
configure_file(changelog.in changelog @ONLY)
set(CPACK_COLL_CHANGELOG ${here}/changelog)
set(CPACK_PACKAGE_DESCRIPTION
    "Preloaded, libcoll serves the collectives of an unchanged program on Open
MPI, or on an MPI with MPICH's ABI or the standard one. It also has a C API
that needs no MPI, a job launcher, a benchmark and a tuner.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libdw1)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/Debian.cmake)
include(CPack)
