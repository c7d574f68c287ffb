/* Maps the shared heaps (heap/heap.h) of the node's other ranks, so that the executor can load and
 * store their buffers directly. A buffer's owner turns its pointer into a *heap address*, and
 * passes that on with a signal. The reader maps a *window* onto the owner's heap on first use, and
 * a larger one whenever the heap has outgrown it. Any thread may translate and map addresses.
 * Windows stay mapped until heap_windows_close. */
#ifndef TRANSPORT_SHARED_MEMORY_HEAP_WINDOWS_H
#define TRANSPORT_SHARED_MEMORY_HEAP_WINDOWS_H

#include "heap/heap.h"
#include "transport/shared_memory/pool.h"

/* From the highest bits down: a set bit, the log2 of a window size that holds the whole buffer, and
 * the buffer's offset in the heap. */
typedef uint64_t heap_address;
enum { WINDOW_BITS_SHIFT = 56, WINDOW_BITS_MASK = 63 };

/* Whether this rank has published, in the pool, where its heap can be opened. */
typedef enum heap_telling { HEAP_UNTOLD, HEAP_TOLD, HEAP_OUT_OF_REACH } heap_telling;

typedef struct heap_windows {
    pool *pool;
    shared_heap *own;
    _Atomic heap_telling telling;
    pthread_mutex_t mapping;
    /* For each local rank of the pool: the address of the newest window onto its heap, with the
     * log2 of the window's size in the low bits. */
    _Atomic uintptr_t *newest;
    struct window *all;
} heap_windows;

/* Tests whether this process can open the files of process `pid` through /proc, as it must to map
 * that one's heap. `file` is a descriptor in that process, and `own_copy` is this process's
 * descriptor of the same file. */
bool heap_windows_may_open(int pid, int file, int own_copy);
/* Returns false without memory. */
bool heap_windows_open(heap_windows *self, pool *shared, int local_ranks);
/* Unmaps all windows. It is also safe on a zeroed struct. */
void heap_windows_close(heap_windows *self);

/* Distinguishes a heap address from an ordinary pointer. */
static inline bool is_heap_address(uint64_t word)
{
    return word >> 63;
}

/* Returns the heap address of `memory`, or 0 if peers cannot reach it. `self` may be NULL. */
heap_address heap_address_of(heap_windows *self, const void *memory);
/* Maps a window, if needed, so that heap_window_at can translate the address. Returns false if the
 * system refuses. */
bool heap_window_map(heap_windows *self, int owner, heap_address address);

static inline char *heap_window_at(const heap_windows *self, int owner, heap_address address)
{
    uintptr_t window = atomic_load_explicit(&self->newest[owner], memory_order_acquire);
    return address_at(NULL, (ptrdiff_t)((window & ~(uintptr_t)WINDOW_BITS_MASK) +
                                        address % (UINT64_C(1) << WINDOW_BITS_SHIFT)));
}

#endif
