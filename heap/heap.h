/* The shared heap is memory of one process that the other ranks of its node can map, so that a
 * collective can read and write the program's buffers directly. coll_alloc and MPI_Alloc_mem
 * allocate from it, and so does malloc if libcoll_heap.so is preloaded. The heap is one anonymous
 * file, which disappears with its last user. It hands out whole pages, so it is only for long
 * blocks. Nothing here calls malloc, and any thread may call. */
#ifndef HEAP_HEAP_H
#define HEAP_HEAP_H

#include "heap/backing.h"

/* Shorter blocks stay private: they would waste too much of their pages, and sharing them would not
 * speed up a collective. */
#define SHORTEST_SHARED_BLOCK (16 * KIB)

static inline bool heap_holds(const shared_heap *heap, const void *address)
{
    size_t reach = atomic_load_explicit(&heap->reach, memory_order_acquire);
    return (uintptr_t)address -
               (uintptr_t)atomic_load_explicit(&heap->memory, memory_order_relaxed) <
           reach;
}

/* Returns NULL if no shared memory is available; the caller then uses private memory. The alignment
 * must be a power of two. */
void *heap_allocate(shared_heap *heap, size_t bytes, size_t alignment, bool zeroed);

/* heap_free, heap_block_bytes and heap_resize take only blocks for which heap_holds is true. */
void heap_free(shared_heap *heap, void *block);
size_t heap_block_bytes(const shared_heap *heap, const void *block);
/* Resizes a block in place. Returns false if it would have to move. */
bool heap_resize(shared_heap *heap, void *block, size_t bytes);

/* libcoll_heap.so exports its heap under this name. Raise the number whenever the layout of
 * shared_heap changes. */
#define PRELOADED_HEAP coll_preloaded_heap_1

#endif
