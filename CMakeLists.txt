cmake_minimum_required(VERSION 3.20)
project(libcoll VERSION 0.3.0 LANGUAGES C DESCRIPTION "Faster collectives behind any MPI")

option(COLL_TESTS "Build the tests" OFF)
option(COLL_WERROR "Treat warnings as errors" OFF)
set(COLL_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Compiler)
include(Layers)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(UCX REQUIRED IMPORTED_TARGET ucx>=1.13)
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc>=2.1)
pkg_check_modules(NUMA REQUIRED IMPORTED_TARGET numa)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson>=2.13)
# Only its header: the report loads it when it needs it.
pkg_check_modules(DW REQUIRED libdw)

set(folders support heap topology transport algorithms tuning runtime)
# pip builds the PyTorch backend, which needs no MPI and no tools.
if(SKBUILD)
  list(APPEND folders python)
else()
  list(APPEND folders mpi tools bench examples packaging)
endif()
foreach(folder ${folders})
  add_subdirectory(${folder})
endforeach()

if(COLL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
