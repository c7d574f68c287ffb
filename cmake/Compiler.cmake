# The language, warnings and output folders of every target.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# The build tree is laid out like an installed one. CMake's own run path for it would have empty
# entries, which stand for the current folder.
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

add_compile_definitions(_GNU_SOURCE COLL_VERSION="${PROJECT_VERSION}")
set(warnings -Wall -Wextra $<$<C_COMPILER_ID:GNU>:-Wshadow=local> -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
    -Wstrict-prototypes
    -Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wwrite-strings)
if(COLL_WERROR)
  list(APPEND warnings -Werror)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${warnings}>")

if(COLL_SANITIZE)
  add_compile_options(-O1 -fsanitize=${COLL_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  set(CMAKE_C_FLAGS_RELWITHDEBINFO -g1)
  add_link_options(-fsanitize=${COLL_SANITIZE})
endif()
