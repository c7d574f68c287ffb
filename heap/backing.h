/* The shared heap's file and mappings: opening them, letting them grow, and giving a forked child a
 * private copy. */
#ifndef HEAP_BACKING_H
#define HEAP_BACKING_H

#include "heap/heap_state.h"

/* Returns false where shared memory would not behave as the program's own does. */
bool backing_open(shared_heap *heap);
/* Adds at least so many clean pages. The caller locks. */
bool backing_extend(shared_heap *heap, size_t pages);
/* For pages that nobody uses. They read as zeros afterwards, unless this returns false. */
bool backing_give_back(const shared_heap *heap, void *memory, size_t bytes);

/* Whether the heap is open, and its file is still under the descriptor that peers are told. */
bool heap_has_its_file(const shared_heap *heap);

/* Has fork() treat this heap as private memory. A process has one such heap. Handlers that others
 * register later may use the heap's blocks freely, so the sooner this comes, the better. */
void backing_watch_forks(shared_heap *heap);

#endif
