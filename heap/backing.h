/* The operating system's side of the shared heap: it creates the file and its mappings, grows them,
 * and gives a forked child a private copy. It is private to heap/. Nothing here calls malloc. */
#ifndef HEAP_BACKING_H
#define HEAP_BACKING_H

#include "heap/heap_state.h"

/* Creates and maps the heap's file. Returns false on failure, and under resource limits or strict
 * overcommit, where shared memory would not behave like the program's private memory. */
bool backing_open(shared_heap *heap);
/* Adds at least `pages` clean pages at the end of the heap. The caller holds the heap's lock. */
bool backing_extend(shared_heap *heap, size_t pages);
/* Returns unused pages to the system. They read as zeros afterwards, unless this returns false. */
bool backing_give_back(const shared_heap *heap, void *memory, size_t bytes);

/* Whether the heap is open, and its descriptor still refers to its file. The program may have
 * closed it. */
bool heap_has_its_file(const shared_heap *heap);

/* Registers fork handlers that make the heap behave like private memory. Only one heap in a process
 * can be watched. Call this early: fork handlers that are registered later may use the heap's
 * blocks freely. */
void backing_watch_forks(shared_heap *heap);

#endif
