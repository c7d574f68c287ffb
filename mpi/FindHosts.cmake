# Finds one MPI of each ABI: through the compiler wrapper that COLL_OPENMPI_CC or COLL_MPICH_CC
# names, or else through pkg-config. OFF leaves that ABI out.
#
# For every folder it leaves the list COLL_MPI_ABIS, and for each ABI in it the targets
# MPI::<abi> (headers and library) and MPI::<abi>_headers.
function(coll_find_host abi package show)
  string(TOUPPER COLL_${abi}_CC setting)
  set(${setting} "" CACHE STRING "The mpicc of the MPI to build libcoll_${abi}.so against")
  if(${setting} STREQUAL OFF)
    return()
  elseif(${setting})
    execute_process(COMMAND ${${setting}} ${show} OUTPUT_VARIABLE line COMMAND_ERROR_IS_FATAL ANY)
    separate_arguments(libraries UNIX_COMMAND "${line}")
    set(includes ${libraries})
    list(FILTER includes INCLUDE REGEX "^-I")
    list(TRANSFORM includes REPLACE "^-I" "")
    list(FILTER libraries INCLUDE REGEX "^-(L|l|Wl,)")
  else()
    pkg_check_modules(HOST_${abi} ${package})
    if(NOT HOST_${abi}_FOUND)
      return()
    endif()
    set(includes ${HOST_${abi}_INCLUDE_DIRS})
    set(libraries ${HOST_${abi}_LINK_LIBRARIES})
  endif()

  add_library(MPI::${abi}_headers INTERFACE IMPORTED GLOBAL)
  target_include_directories(MPI::${abi}_headers INTERFACE ${includes})
  add_library(MPI::${abi} INTERFACE IMPORTED GLOBAL)
  target_link_libraries(MPI::${abi} INTERFACE MPI::${abi}_headers ${libraries})
  set(COLL_MPI_ABIS ${COLL_MPI_ABIS} ${abi} CACHE INTERNAL "")
endfunction()

set(COLL_MPI_ABIS "" CACHE INTERNAL "")
coll_find_host(openmpi ompi-c --showme)
coll_find_host(mpich mpich -show)
