# For each ABI:
#   coll_<abi>         lib/libcoll_<abi>.so, the library that users preload or link
#   coll_<abi>_module  lib/libcoll/<abi>.so, the layer, which the first loads
#   coll_mpi_<abi>     both in a static library, with the MPI, for libcoll's tools (linked.h)
include(FindHosts.cmake)
file(GLOB preload_sources CONFIGURE_DEPENDS preload/*.c)
list(FILTER preload_sources EXCLUDE REGEX "/load_layer.c$")

foreach(abi ${COLL_MPI_ABIS})
  coll_layer(${abi}_layer SOURCES start.c calls/*.c requests/*.c communicators/*.c datatypes/*.c host/*.c
             USES coll_runtime PkgConfig::HWLOC MPI::${abi}_headers)
  target_compile_definitions(coll_${abi}_layer PUBLIC COLL_ABI="${abi}")
  coll_layer(mpi_${abi} SOURCES ${preload_sources} linked.c
             USES coll_${abi}_layer MPI::${abi} ${CMAKE_DL_LIBS})

  # It names no MPI library, as each host of the ABI calls its own differently.
  add_library(coll_${abi}_module MODULE start.c)
  target_link_libraries(coll_${abi}_module PRIVATE coll_${abi}_layer)
  target_link_options(coll_${abi}_module PRIVATE
                      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  set_target_properties(coll_${abi}_module PROPERTIES PREFIX "" OUTPUT_NAME ${abi}
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libcoll)

  # It lands in every process, so it takes no sanitizer's library with it either.
  add_library(coll_${abi} SHARED ${preload_sources} preload/load_layer.c)
  target_include_directories(coll_${abi} PRIVATE
                             $<TARGET_PROPERTY:coll_${abi}_layer,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(coll_${abi} PRIVATE COLL_ABI="${abi}")
  target_compile_options(coll_${abi} PRIVATE -O2 -fno-sanitize=all)
  target_link_libraries(coll_${abi} PRIVATE MPI::${abi}_headers ${CMAKE_DL_LIBS})
  target_link_options(coll_${abi} PRIVATE -fno-sanitize=all LINKER:--no-undefined
                      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/preload/exports.map)
  add_dependencies(coll_${abi} coll_${abi}_module)
  # Neither needs libcoll.so, and valgrind finds fault with the loader's reading of $ORIGIN.
  set_target_properties(coll_${abi} coll_${abi}_module PROPERTIES INSTALL_RPATH "")

  install(TARGETS coll_${abi} LIBRARY DESTINATION lib)
  install(TARGETS coll_${abi}_module LIBRARY DESTINATION lib/libcoll)
endforeach()
