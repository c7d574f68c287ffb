# Finds one MPI of each ABI: through the compiler wrapper that COLL_OPENMPI_CC, COLL_MPICH_CC or
# COLL_STANDARD_CC names, or else, for the first two, through pkg-config. OFF leaves that ABI out.
#
# For every folder it leaves the list COLL_MPI_ABIS, and for each ABI in it the targets
# MPI::<abi> (headers and library) and MPI::<abi>_headers.
#
# COLL_LAYER_ABIS are the ABIs that get a layer, which is compiled with MPI::<abi>_layer_headers. The
# standard ABI needs no MPI for that, since libcoll has a header of its own: only its tests do.
function(coll_find_host abi package show)
  string(TOUPPER COLL_${abi}_CC setting)
  set(${setting} "" CACHE STRING "The mpicc of the MPI to use for the ABI ${abi}, or OFF")
  if(${setting} STREQUAL OFF)
    return()
  elseif(${setting})
    execute_process(COMMAND ${${setting}} ${show} OUTPUT_VARIABLE line COMMAND_ERROR_IS_FATAL ANY)
    separate_arguments(libraries UNIX_COMMAND "${line}")
    set(includes ${libraries})
    set(definitions ${libraries})
    list(FILTER definitions INCLUDE REGEX "^-DMPI_")
    list(FILTER includes INCLUDE REGEX "^-I")
    list(TRANSFORM includes REPLACE "^-I" "")
    list(FILTER libraries INCLUDE REGEX "^-(L|l|Wl,)")
    # Not every wrapper tells programs where to find the library.
    set(run_paths ${libraries})
    list(FILTER run_paths INCLUDE REGEX "^-L")
    list(TRANSFORM run_paths REPLACE "^-L" "-Wl,-rpath,")
    list(APPEND libraries ${run_paths})
  elseif(NOT package)
    return()
  else()
    pkg_check_modules(HOST_${abi} ${package})
    if(NOT HOST_${abi}_FOUND)
      return()
    endif()
    set(includes ${HOST_${abi}_INCLUDE_DIRS})
    # Debian's are links into the system's folder, which needs no run path.
    set(libraries)
    foreach(library ${HOST_${abi}_LINK_LIBRARIES})
      if(IS_ABSOLUTE ${library})
        file(REAL_PATH ${library} library)
      endif()
      list(APPEND libraries ${library})
    endforeach()
  endif()

  add_library(MPI::${abi}_headers INTERFACE IMPORTED GLOBAL)
  target_include_directories(MPI::${abi}_headers INTERFACE ${includes})
  target_compile_options(MPI::${abi}_headers INTERFACE ${definitions})
  add_library(MPI::${abi} INTERFACE IMPORTED GLOBAL)
  target_link_libraries(MPI::${abi} INTERFACE MPI::${abi}_headers ${libraries})
  set(COLL_MPI_ABIS ${COLL_MPI_ABIS} ${abi} CACHE INTERNAL "")
endfunction()

set(COLL_MPI_ABIS "" CACHE INTERNAL "")
coll_find_host(openmpi ompi-c --showme)
coll_find_host(mpich mpich -show)
# Programs are built for these alone: every MPI of the standard ABI has one of them too.
set(COLL_PROGRAM_ABIS ${COLL_MPI_ABIS} CACHE INTERNAL "")
coll_find_host(standard "" -show)

set(COLL_LAYER_ABIS ${COLL_PROGRAM_ABIS})
foreach(abi ${COLL_LAYER_ABIS})
  add_library(MPI::${abi}_layer_headers ALIAS MPI::${abi}_headers)
endforeach()
if(NOT COLL_STANDARD_CC STREQUAL OFF)
  list(APPEND COLL_LAYER_ABIS standard)
  add_library(MPI::standard_layer_headers INTERFACE IMPORTED)
  target_include_directories(MPI::standard_layer_headers INTERFACE
                             ${CMAKE_CURRENT_LIST_DIR}/abi/standard)
endif()
