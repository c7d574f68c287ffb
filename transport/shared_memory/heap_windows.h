/* How a rank reaches the shared heaps of its node's other ranks (heap/heap.h).
 *
 * A buffer's owner turns its address into a *heap address*, and hands that over with a signal. The
 * reader maps the owner's heap when it first needs to, and again whenever that has outgrown its
 * window. */
#ifndef TRANSPORT_SHARED_MEMORY_HEAP_WINDOWS_H
#define TRANSPORT_SHARED_MEMORY_HEAP_WINDOWS_H

#include "heap/heap.h"
#include "transport/shared_memory/pool.h"

/* From the top: a set bit, the log of a window that holds the whole buffer, and the buffer's
 * offset. */
typedef uint64_t heap_address;
enum { WINDOW_BITS_SHIFT = 56, WINDOW_BITS_MASK = 63 };

/* Whether the node knows of this rank's heap. */
typedef enum heap_telling { HEAP_UNTOLD, HEAP_TOLD, HEAP_OUT_OF_REACH } heap_telling;

typedef struct heap_windows {
    pool *pool;
    shared_heap *own;
    _Atomic heap_telling telling;
    pthread_mutex_t mapping;
    /* By the owner's place in the pool: the address of its newest window, plus the log of its size.
     */
    _Atomic uintptr_t *newest;
    struct window *all;
} heap_windows;

/* Whether this process can open another's files, as it would that one's heap. It tries a file of
 * which it has a descriptor of its own. */
bool heap_windows_may_open(int pid, int file, int own_copy);
/* Returns false without memory. */
bool heap_windows_open(heap_windows *self, pool *shared, int local_ranks);
/* Takes zeroed ones too. */
void heap_windows_close(heap_windows *self);

/* Tells a heap address from an ordinary one. */
static inline bool is_heap_address(uint64_t word)
{
    return word >> 63;
}

/* 0 for memory that peers cannot reach. `self` may be NULL. */
heap_address heap_address_of(heap_windows *self, const void *memory);
/* Makes sure that heap_window_at can follow the address. Returns false if the system refuses. */
bool heap_window_map(heap_windows *self, int owner, heap_address address);

static inline char *heap_window_at(const heap_windows *self, int owner, heap_address address)
{
    uintptr_t window = atomic_load_explicit(&self->newest[owner], memory_order_acquire);
    return address_at(NULL, (ptrdiff_t)((window & ~(uintptr_t)WINDOW_BITS_MASK) +
                                        address % (UINT64_C(1) << WINDOW_BITS_SHIFT)));
}

#endif
