/* The node's shared memory: one anonymous file, which goes with its last user. Each rank has a
 * share of it on its own NUMA domain. A part of it takes memory only when it is reserved, which
 * happens before its first use, so that no access can fail.
 *
 * A rank that needs more than its share, since too many of its calls are unfinished, appends an
 * extension to the file. The others map that when they come across it. */
#ifndef TRANSPORT_SHARED_MEMORY_POOL_H
#define TRANSPORT_SHARED_MEMORY_POOL_H

#include "support/basics.h"
#include "support/status.h"

#include <pthread.h>
#include <stdatomic.h>

/* A place in the pool, as ranks tell each other. */
typedef uint32_t pool_handle;
enum { NO_HANDLE = 0, HANDLE_BYTES = 128 };

#define POOL_LOG_BYTES (32 * KIB)
#define POOL_INBOX_BYTES (256 * KIB)

/* Where a rank's shared heap can be opened. */
typedef struct heap_file {
    int pid, descriptor;
    uint64_t inode;
} heap_file;

/* The start of each share. */
typedef struct share_front {
    _Alignas(128) atomic_int futex;       /* set by ranks that sleep until the owner signals */
    _Alignas(128) atomic_uint extensions; /* of the whole file; the first share's alone counts */
    _Alignas(128) _Atomic uint32_t letters_claimed; /* see inbox.h */
    _Alignas(128) _Atomic uint32_t letters_read;
    _Alignas(128) heap_file heap;
    /* See liveness.h. Only the first share's `deaths` and `first_dead` count. */
    atomic_bool holds_lock;
    atomic_int deaths, first_dead;
} share_front;

typedef struct pool {
    char *memory; /* NULL without a pool */
    size_t bytes, share_bytes;
    int file, local_rank, numa;
    /* A share has its front, a log and an inbox if there is room, arenas for slots, and the rest
     * for signals. */
    size_t log_bytes, inbox_bytes, arena_bytes, arenas;
    pthread_mutex_t mapping;
    atomic_uint mapped; /* extensions, each as large as an arena */
    char **extensions;
} pool;

typedef struct pool_range {
    pool_handle start;
    size_t bytes;
} pool_range;

/* An empty file, to pass to the node's other ranks. Returns -1 on failure. */
int pool_file_create(void);
size_t pool_usual_bytes(int local_ranks);
/* Maps the file, which stays the caller's, and reserves the front of this rank's share. Other
 * shares may be used once their ranks have done the same. numa may be negative. */
coll_status pool_attach(pool *shared, int file, size_t bytes, int local_rank, int local_ranks,
                        int numa);
void pool_detach(pool *shared);

/* Gives a range memory, and maps it in this process. Returns false if the system has none. */
bool pool_reserve(const pool *shared, pool_range range);

/* Parts of this rank's share. */
pool_range pool_arena(const pool *shared, size_t index);
pool_range pool_signal_space(const pool *shared);
/* Memory that a rank writes and its node reads, or NULL in a pool too small for that. */
void *pool_log(const pool *shared, int local_rank);

/* It has no bytes in a pool too small for that. */
pool_range pool_inbox(const pool *shared, int local_rank);
/* One more arena's worth for this rank, not yet reserved; or no bytes if the file cannot grow. */
pool_range pool_extend(pool *shared);
/* Returns false if the system refuses. */
bool pool_map_extensions(pool *shared);

static inline share_front *pool_front(const pool *shared, int local_rank)
{
    return (share_front *)(shared->memory + (size_t)local_rank * shared->share_bytes);
}

/* Makes all handles usable that this thread has learnt of. */
static inline bool pool_catch_up(pool *shared)
{
    return atomic_load_explicit(&pool_front(shared, 0)->extensions, memory_order_relaxed) ==
               atomic_load_explicit(&shared->mapped, memory_order_acquire) ||
           pool_map_extensions(shared);
}

/* NULL for an extension that is not mapped yet. */
char *pool_address_in_extension(const pool *shared, pool_handle handle);

static inline char *pool_address(const pool *shared, pool_handle handle)
{
    size_t offset = (size_t)handle * HANDLE_BYTES;
    return __builtin_expect(offset < shared->bytes, true)
               ? shared->memory + offset
               : pool_address_in_extension(shared, handle);
}

#endif
