# Tools read reports without the rest.
coll_layer(report SOURCES report/*.c USES coll_support PkgConfig::JANSSON)
coll_layer(runtime SOURCES *.c job/*.c teams/*.c profile/*.c profile/*/*.c measuring/*.c diagnosis/*.c calls/*.c
                           waiting/*.c progress/*.c planning/*.c state/*.c execution/*.c datatypes/*.c
                           kernels/reduction.c kernels/pairs.c
           USES coll_tuning coll_transport coll_bootstrap coll_report ${CMAKE_DL_LIBS})
target_include_directories(coll_runtime SYSTEM PRIVATE ${DW_INCLUDE_DIRS})

# One source gives the kernels of each instruction set.
function(coll_kernels name)
  add_library(coll_kernels_${name} OBJECT kernels/kernels.c kernels/exact_kernels.c)
  target_include_directories(coll_kernels_${name} PRIVATE
                             $<TARGET_PROPERTY:coll_runtime,INCLUDE_DIRECTORIES>)
  target_compile_definitions(coll_kernels_${name} PRIVATE KERNEL_SET=kernels_${name} EXACT_KERNELS=exact_kernels_${name})
  # No fused multiply-add, so that all sets round alike.
  target_compile_options(coll_kernels_${name} PRIVATE -ffp-contract=off ${ARGN})
  if(NOT COLL_SANITIZE)
    target_compile_options(coll_kernels_${name} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>)
  endif()
  target_sources(coll_runtime PRIVATE $<TARGET_OBJECTS:coll_kernels_${name}>)
endfunction()
coll_kernels(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  coll_kernels(avx2 -mavx2 -mfma -mf16c)
  coll_kernels(avx512 -mf16c -mavx512f -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512)
endif()

# libcoll.so is the runtime with all that it uses. Only what <coll/coll.h> declares is visible.
add_library(coll SHARED $<TARGET_OBJECTS:coll_runtime> shared_library/signals.c)
target_link_libraries(coll PRIVATE coll_runtime)
target_include_directories(coll PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(coll PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1)
