add_executable(plan_growth plan_growth.c)
target_link_libraries(plan_growth PRIVATE coll_tuning)
file(GLOB sources CONFIGURE_DEPENDS node/*.c)
add_executable(node_simulation ${sources})
target_link_libraries(node_simulation PRIVATE coll_tuning)
# For the sizes of the shared-memory rings.
target_include_directories(node_simulation PRIVATE ${PROJECT_BINARY_DIR}/layers/transport)
set_target_properties(plan_growth node_simulation
                      PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

# SimGrid's smpimain loads the program as a module, and calls its main once for each rank.
pkg_check_modules(SIMGRID QUIET IMPORTED_TARGET simgrid)
if(SIMGRID_FOUND AND NOT COLL_SANITIZE)
  add_library(simulation MODULE simulation.c simulated_plan.c)
  target_link_libraries(simulation PRIVATE coll_tuning coll_transport PkgConfig::SIMGRID)
  set_target_properties(simulation PROPERTIES PREFIX "" C_VISIBILITY_PRESET default
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
endif()
