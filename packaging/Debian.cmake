# CPack runs this on the staged tree: it fits the tree to Debian, and works out the dependencies.
set(stage ${CPACK_TEMPORARY_DIRECTORY})
set(usr ${stage}/usr)

# /usr is on every path already.
file(REMOVE_RECURSE ${usr}/share/modulefiles/libcoll)
file(RENAME ${usr}/share/doc/libcoll/LICENSE ${usr}/share/doc/libcoll/copyright)
file(CREATE_LINK copyright ${usr}/share/doc/libcoll/LICENSE SYMBOLIC)
file(GLOB man_pages ${usr}/share/man/*/*)
file(COPY ${CPACK_COLL_CHANGELOG} DESTINATION ${usr}/share/doc/libcoll)
execute_process(COMMAND gzip -9n ${man_pages} ${usr}/share/doc/libcoll/changelog
                COMMAND_ERROR_IS_FATAL ANY)
file(GLOB variants ${usr}/libexec/*)
foreach(variant ${variants})
  cmake_path(GET variant FILENAME name)
  string(REGEX REPLACE "-.*" "" tool ${name})
  string(REPLACE colldoctor collinfo tool ${tool})
  file(CREATE_LINK ${tool}.1.gz ${usr}/share/man/man1/${name}.1.gz SYMBOLIC)
endforeach()
file(RENAME ${usr}/lib/pkgconfig ${usr}/share/pkgconfig)
configure_file(${CMAKE_CURRENT_LIST_DIR}/lintian-overrides ${usr}/share/lintian/overrides/libcoll
               COPYONLY NO_SOURCE_PERMISSIONS)

# For the site's files.
file(MAKE_DIRECTORY ${stage}/etc/libcoll)

# The layer uses whichever MPI the program has loaded. Only the tools' variants in libexec link one,
# and they run only under that MPI's launcher, so no MPI has to be installed.
file(GLOB essential ${usr}/bin/* ${usr}/lib/*.so ${usr}/lib/libcoll/*.so)
set(scratch ${CPACK_TOPLEVEL_DIRECTORY}/shlibdeps)
file(WRITE ${scratch}/debian/control "")
execute_process(COMMAND dpkg-shlibdeps -O --warnings=0 -dDepends ${essential} -dSuggests ${variants}
                WORKING_DIRECTORY ${scratch} OUTPUT_VARIABLE found ERROR_VARIABLE complaints
                RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "dpkg-shlibdeps, of the package dpkg-dev: ${failed}\n${complaints}")
endif()
string(REGEX MATCH "Depends=([^\n]*)" line "${found}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS ${CMAKE_MATCH_1})
set(CPACK_DEBIAN_PACKAGE_SUGGESTS openssh-client)
if(found MATCHES "Suggests=([^\n]+)")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "${CMAKE_MATCH_1}, openssh-client")
endif()

# CPack's own shlibs file would come with a warning for each library that is preloaded or loaded.
file(WRITE ${scratch}/shlibs "libcoll 1 libcoll (>= ${CPACK_PACKAGE_VERSION})\n")
file(WRITE ${scratch}/triggers "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${scratch}/shlibs ${scratch}/triggers)
