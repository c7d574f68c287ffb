pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# A program for the tests in Python to start: build/tests/NAME.
function(coll_test_program name)
  cmake_parse_arguments(program "" "" "SOURCES;USES" ${ARGN})
  add_executable(${name} ${program_SOURCES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE ${program_USES})
endfunction()

# A library for any process to load, so without sanitizers: build/tests/NAME.so.
function(coll_test_library name)
  add_library(${name} MODULE ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
  set_target_properties(${name} PROPERTIES
                        PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endfunction()
coll_test_library(made_up_network harness/made_up_network.c)

# Each test_*.c of the folder is a cmocka program that ctest runs.
function(coll_unit_tests)
  file(GLOB sources CONFIGURE_DEPENDS test_*.c)
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    coll_test_program(${name} SOURCES ${source} USES ${ARGN} PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND ${name})
  endforeach()
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder ${folders})
  get_filename_component(folder ${folder} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

# What tests/mpi/test_threads.py runs under ThreadSanitizer.
add_custom_target(threaded_tests DEPENDS scenarios faults runtime_services cases_mpich coll_mpi)
