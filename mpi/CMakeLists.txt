# coll_mpi           lib/libcoll_mpi.so, the library that users preload or link. libcoll_openmpi.so
#                    and libcoll_mpich.so are links to it
# And for each ABI:
# coll_<abi>_module  lib/libcoll/<abi>.so, the layer, which the first loads
# coll_mpi_<abi>     both in a static library, with the MPI, for libcoll's tools (linked.h). Only
#                    where an MPI of that ABI was found
include(FindHosts.cmake)
if(NOT COLL_LAYER_ABIS)
  return()
endif()
set(sources_by_abi preload/attach.c preload/finalize_guard.c preload/fortran_check.c
    preload/presence.c)
set(preloaded_only preload/load_layer.c preload/exports.c)
file(GLOB front_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} preload/*.c)
list(REMOVE_ITEM front_sources ${preloaded_only} ${sources_by_abi})

# It lands in every process, so it takes no sanitizer's library with it either.
function(coll_compile_for_preloading target)
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/layers/mpi
                             $<TARGET_PROPERTY:coll_bootstrap,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_options(${target} PRIVATE -O2 -fno-sanitize=all)
endfunction()

add_library(coll_mpi SHARED ${front_sources} ${preloaded_only} ../support/settings/site.c
            ../support/settings/site_settings.c ../support/system/program_name.c
            ../transport/bootstrap/pmi_wire.c)
coll_compile_for_preloading(coll_mpi)
target_compile_definitions(coll_mpi PRIVATE COLL_IS_PRELOADED)
# exports.c writes to the symbol table, which must therefore not share pages with code.
include(CheckLinkerFlag)
check_linker_flag(C LINKER:-z,separate-code COLL_LINKER_SEPARATES_CODE)
if(COLL_LINKER_SEPARATES_CODE)
  target_link_options(coll_mpi PRIVATE LINKER:-z,separate-code)
endif()
target_link_libraries(coll_mpi PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)
target_link_options(coll_mpi PRIVATE -fno-sanitize=all LINKER:--no-undefined
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/preload/exports.map)
# Neither it nor a layer needs libcoll.so, and valgrind finds fault with the loader's reading of
# $ORIGIN.
set_target_properties(coll_mpi PROPERTIES INSTALL_RPATH "")
install(TARGETS coll_mpi LIBRARY DESTINATION lib)

foreach(abi ${COLL_LAYER_ABIS})
  set(definitions COLL_ABI="${abi}" COLL_ABI_NAME=${abi} COLL_HAS_${abi})
  coll_layer(${abi}_layer SOURCES start.c calls/*.c requests/*.c gpu/*.c communicators/*.c
                                  datatypes/*.c host/*.c
             USES coll_runtime PkgConfig::HWLOC)
  target_link_libraries(coll_${abi}_layer PRIVATE MPI::${abi}_layer_headers)
  target_compile_definitions(coll_${abi}_layer PUBLIC ${definitions})
  if(abi IN_LIST COLL_MPI_ABIS)
    coll_layer(mpi_${abi} SOURCES ${front_sources} ${sources_by_abi} linked.c
               USES coll_${abi}_layer coll_bootstrap MPI::${abi} ${CMAKE_DL_LIBS})
    target_link_options(coll_mpi_${abi} INTERFACE LINKER:--export-dynamic-symbol=coll_mpi_version)
  endif()

  # It names no MPI library, as each host of the ABI calls its own differently.
  add_library(coll_${abi}_module MODULE start.c)
  target_link_libraries(coll_${abi}_module PRIVATE coll_${abi}_layer MPI::${abi}_layer_headers)
  target_link_options(coll_${abi}_module PRIVATE
                      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  set_target_properties(coll_${abi}_module PROPERTIES PREFIX "" OUTPUT_NAME ${abi} INSTALL_RPATH ""
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libcoll)
  install(TARGETS coll_${abi}_module LIBRARY DESTINATION lib/libcoll)

  add_library(coll_${abi}_attacher OBJECT ${sources_by_abi})
  coll_compile_for_preloading(coll_${abi}_attacher)
  target_compile_definitions(coll_${abi}_attacher PRIVATE ${definitions})
  target_link_libraries(coll_${abi}_attacher PRIVATE MPI::${abi}_layer_headers)
  target_sources(coll_mpi PRIVATE $<TARGET_OBJECTS:coll_${abi}_attacher>)
  target_compile_definitions(coll_mpi PRIVATE COLL_HAS_${abi})
  add_dependencies(coll_mpi coll_${abi}_module)

  if(NOT abi STREQUAL standard)
    set(link ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libcoll_${abi}.so)
    file(MAKE_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
    file(CREATE_LINK libcoll_mpi.so ${link} SYMBOLIC)
    install(FILES ${link} DESTINATION lib)
  endif()
endforeach()
