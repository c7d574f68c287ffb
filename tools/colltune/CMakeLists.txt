coll_measuring_tool(colltune bin)
