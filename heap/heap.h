/* The shared heap: memory of one process that the other ranks of its node can map, so that a
 * collective reads and writes the program's buffers where they lie.
 *
 * coll_alloc and MPI_Alloc_mem take from it, and so does malloc if libcoll_heap.so is preloaded. It
 * is one anonymous file, which goes with its last user. It gives out whole pages, and is for long
 * blocks alone. Nothing here calls malloc, and any thread may call. */
#ifndef HEAP_HEAP_H
#define HEAP_HEAP_H

#include "heap/backing.h"

/* Shorter blocks would waste too much of their pages, and collectives copy them as quickly. */
#define SHORTEST_SHARED_BLOCK (16 * KIB)

static inline bool heap_holds(const shared_heap *heap, const void *address)
{
    size_t reach = atomic_load_explicit(&heap->reach, memory_order_acquire);
    return (uintptr_t)address -
               (uintptr_t)atomic_load_explicit(&heap->memory, memory_order_relaxed) <
           reach;
}

/* Returns NULL where shared memory cannot be had, and the caller then takes private memory. The
 * alignment is a power of two. */
void *heap_allocate(shared_heap *heap, size_t bytes, size_t alignment, bool zeroed);

/* The next three are for a block that the heap holds. */
void heap_free(shared_heap *heap, void *block);
size_t heap_block_bytes(const shared_heap *heap, const void *block);
/* Returns false if the block cannot get that length where it lies. */
bool heap_resize(shared_heap *heap, void *block, size_t bytes);

/* libcoll_heap.so exports its heap under this name. The number changes with the layout of the
 * struct. */
#define PRELOADED_HEAP coll_preloaded_heap_1

#endif
