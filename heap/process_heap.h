/* Finds the one shared heap of this process: that of libcoll_heap.so if it is preloaded, and
 * otherwise libcoll's own. coll_alloc, MPI_Alloc_mem and the heap windows use it. Any thread may
 * call, and the heap lasts as long as the process. */
#ifndef HEAP_PROCESS_HEAP_H
#define HEAP_PROCESS_HEAP_H

#include "heap/heap.h"

shared_heap *process_heap(void);
bool process_heap_is_preloaded(void);
/* Whether malloc really takes its long blocks from the shared heap. */
bool process_heap_serves_malloc(void);

#endif
