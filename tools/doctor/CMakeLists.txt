# "collinfo doctor" hands over to it.
coll_measuring_tool(colldoctor libexec)
