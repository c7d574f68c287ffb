# coll_layer(NAME SOURCES files... USES targets...) makes the static library coll_NAME of a folder.
#
# The source root is on no include path. A layer's headers are reached through a link that only its
# users see, so an #include against the order of the folders does not compile.
# tests/test_dependencies.py checks the subfolders.
function(coll_layer name)
  cmake_parse_arguments(layer "" "" "SOURCES;USES" ${ARGN})
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  string(REGEX REPLACE "/.*" "" folder ${folder})
  set(view ${PROJECT_BINARY_DIR}/layers/${folder})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${view}/${folder} SYMBOLIC)

  file(GLOB sources CONFIGURE_DEPENDS ${layer_SOURCES})
  add_library(coll_${name} STATIC ${sources})
  target_include_directories(coll_${name} PUBLIC ${view} ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(coll_${name} PUBLIC ${layer_USES})
endfunction()
