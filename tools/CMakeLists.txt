# measure comes before the tools that use its coll_measuring_tool().
foreach(folder common measure collbench colltune doctor collinfo collrun)
  add_subdirectory(${folder})
endforeach()
