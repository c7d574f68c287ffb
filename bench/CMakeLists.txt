# The tools' shared core comes first, as it defines coll_measuring_tool().
add_subdirectory(measure)
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER folders EXCLUDE REGEX "/measure/CMakeLists.txt$")
foreach(folder ${folders})
  get_filename_component(folder ${folder} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
