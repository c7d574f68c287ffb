/* The state of one shared heap. heap.h allocates from it, and backing.h gives it memory. */
#ifndef HEAP_HEAP_STATE_H
#define HEAP_HEAP_STATE_H

#include "heap/runs.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/types.h>

typedef enum heap_state { HEAP_UNOPENED, HEAP_OPENING, HEAP_OPEN, HEAP_UNAVAILABLE } heap_state;

/* Starts zeroed. */
typedef struct shared_heap {
    _Atomic(heap_state) state;
    char *_Atomic memory;
    _Atomic size_t reach; /* the bytes from `memory` on that have ever been in use */
    size_t capacity;
    int file;
    ino_t
        inode; /* tells whether the program has closed the file, and opened another in its place */

    pthread_mutex_t lock;
    _Atomic pthread_t forking_thread; /* which holds the lock; or 0 */
    char *copy_for_child;
    bool watches_forks;
    unsigned blocks_given;
    page_runs runs;
} shared_heap;

#endif
