# measure comes before the tools that use its coll_measuring_tool().
foreach(folder measure collbench collrun)
  add_subdirectory(${folder})
endforeach()
