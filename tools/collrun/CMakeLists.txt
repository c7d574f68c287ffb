file(GLOB sources CONFIGURE_DEPENDS */*.c)
pkg_check_modules(PMIX_SERVER QUIET IMPORTED_TARGET pmix>=4.2)
if(COLL_PMIX AND PMIX_SERVER_FOUND)
  list(FILTER sources EXCLUDE REGEX "/no_pmix.c$")
  # Debian links its own into the system's folder, from where it needs no run path.
  find_library(PMIX_ON_PATH pmix)
  file(REAL_PATH ${PMIX_ON_PATH} on_path)
  file(REAL_PATH ${PMIX_SERVER_LIBDIR}/libpmix.so wanted)
  if(on_path STREQUAL wanted)
    set_target_properties(PkgConfig::PMIX_SERVER PROPERTIES
                          INTERFACE_LINK_LIBRARIES ${PMIX_ON_PATH} INTERFACE_LINK_OPTIONS "")
  endif()
  set(pmix PkgConfig::PMIX_SERVER)
else()
  list(FILTER sources EXCLUDE REGEX "/pmix_[a-z]+.c$")
endif()
coll_layer(launcher SOURCES proxy.c ${sources} USES coll_transport coll_bootstrap ${pmix})

add_executable(collrun main.c)
target_link_libraries(collrun PRIVATE coll_launcher)
# Each library that it does not use would still be loaded on every host.
target_link_options(collrun PRIVATE LINKER:--as-needed)
install(TARGETS collrun)
