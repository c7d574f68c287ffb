coll_layer(bootstrap SOURCES bootstrap.c launcher.c pmi.c pmi_wire.c USES coll_support ${CMAKE_DL_LIBS})

# Only PMIx's headers are needed: its library is loaded when a launcher turns out to speak it.
option(COLL_PMIX "Start under PMIx launchers, where PMIx's headers are found" ON)
pkg_check_modules(PMIX QUIET pmix>=3)
if(COLL_PMIX AND PMIX_FOUND)
  target_sources(coll_bootstrap PRIVATE pmix.c)
  target_include_directories(coll_bootstrap SYSTEM PRIVATE ${PMIX_INCLUDE_DIRS})
  target_compile_definitions(coll_bootstrap PRIVATE COLL_PMIX_FOLDER="${PMIX_LIBDIR}")
endif()
