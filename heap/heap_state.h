/* The state of one shared heap, for heap.h and backing.h. `lock` guards the runs and the heap's
 * growth. The atomic fields may be read without it. A heap is never closed. */
#ifndef HEAP_HEAP_STATE_H
#define HEAP_HEAP_STATE_H

#include "heap/runs.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/types.h>

typedef enum heap_state { HEAP_UNOPENED, HEAP_OPENING, HEAP_OPEN, HEAP_UNAVAILABLE } heap_state;

/* A zeroed struct is a valid heap, which opens on its first allocation. */
typedef struct shared_heap {
    _Atomic(heap_state) state;
    char *_Atomic memory;
    _Atomic size_t reach; /* the length of the accessible part of the mapping; it only grows */
    size_t capacity;
    int file;
    ino_t
        inode; /* tells whether the program has closed the file, and opened another in its place */

    pthread_mutex_t lock;
    _Atomic pthread_t forking_thread; /* the thread that holds the lock during a fork, or 0 */
    char *copy_for_child;
    bool watches_forks;
    unsigned blocks_given;
    page_runs runs;
} shared_heap;

#endif
