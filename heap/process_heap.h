/* The one shared heap of this process: that of libcoll_heap.so if it is preloaded, and else
 * libcoll's own. */
#ifndef HEAP_PROCESS_HEAP_H
#define HEAP_PROCESS_HEAP_H

#include "heap/heap.h"

shared_heap *process_heap(void);
bool process_heap_is_preloaded(void);
/* Whether malloc's long blocks lie in it. */
bool process_heap_serves_malloc(void);

#endif
