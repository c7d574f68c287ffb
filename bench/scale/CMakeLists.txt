add_executable(plan_growth plan_growth.c)
target_link_libraries(plan_growth PRIVATE coll_tuning)
set_target_properties(plan_growth PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
