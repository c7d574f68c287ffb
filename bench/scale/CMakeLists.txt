add_executable(plan_growth plan_growth.c)
target_link_libraries(plan_growth PRIVATE coll_tuning)
file(GLOB sources CONFIGURE_DEPENDS node/*.c)
add_executable(node_simulation ${sources})
target_link_libraries(node_simulation PRIVATE coll_tools_common)
# For the sizes of the shared-memory rings.
target_include_directories(node_simulation PRIVATE ${PROJECT_BINARY_DIR}/layers/transport)
set_target_properties(plan_growth node_simulation
                      PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

# SimGrid's smpimain loads the program as a module, and calls its main once for each rank.
pkg_check_modules(SIMGRID QUIET IMPORTED_TARGET simgrid)
include(CheckLanguage)
check_language(CXX)
if(SIMGRID_FOUND AND CMAKE_CXX_COMPILER AND NOT COLL_SANITIZE)
  enable_language(CXX)
  add_library(simulated_costs OBJECT message_costs.cpp)
  target_link_libraries(simulated_costs PRIVATE PkgConfig::SIMGRID)
  # The project's warnings are for C.
  set_target_properties(simulated_costs PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra" POSITION_INDEPENDENT_CODE ON)
  add_library(simulation MODULE simulation.c simulated_plan.c)
  target_link_libraries(simulation PRIVATE simulated_costs coll_tuning coll_transport PkgConfig::SIMGRID)
  set_target_properties(simulation PROPERTIES PREFIX "" C_VISIBILITY_PRESET default
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
endif()
