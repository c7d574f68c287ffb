coll_measuring_tool(colltune)
target_include_directories(colltune_parts PRIVATE ${PROJECT_SOURCE_DIR})
