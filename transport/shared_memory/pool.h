/* The *pool* is a node's shared memory: one anonymous file, which disappears with its last user.
 * Each rank attaches to it when the job starts, and has a *share* of it on its own NUMA domain. A
 * range takes physical memory only when it is *reserved*. That is done before its first use, so
 * that running out of memory gives an error and not a SIGBUS.
 *
 * A rank that needs more than its share, because too many of its calls are unfinished, appends an
 * *extension* to the file. The other ranks map it when they first meet it. Between attaching and
 * detaching, any thread may call. */
#ifndef TRANSPORT_SHARED_MEMORY_POOL_H
#define TRANSPORT_SHARED_MEMORY_POOL_H

#include "support/basics.h"
#include "support/status.h"

#include <pthread.h>
#include <stdatomic.h>

/* An offset into the pool's file, in units of HANDLE_BYTES. It means the same on all ranks of the
 * node. */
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
    _Alignas(128) atomic_int futex; /* set by ranks that sleep until the owner signals */
    /* the number in the whole file; only the first share's field is used */
    _Alignas(128) atomic_uint extensions;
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
    /* A share consists of its front, a call log and an inbox if there is room for them, and arenas
     * for slots. The rest is for cells and team headers. */
    size_t log_bytes, inbox_bytes, arena_bytes, arenas;
    pthread_mutex_t mapping;
    atomic_uint mapped; /* the number of extensions mapped here; each is as large as an arena */
    char **extensions;
} pool;

typedef struct pool_range {
    pool_handle start;
    size_t bytes;
} pool_range;

/* Creates the empty file that a node's ranks attach to. Returns -1 on failure. */
int pool_file_create(void);
size_t pool_usual_bytes(int local_ranks);
/* Maps the file, and reserves the front of this rank's share. The caller still owns `file`. Another
 * rank's share may be used only after that rank has attached. `numa` is negative for no preferred
 * domain. */
coll_status pool_attach(pool *shared, int file, size_t bytes, int local_rank, int local_ranks,
                        int numa);
void pool_detach(pool *shared);

/* Allocates physical memory for a range, and faults it in for this process. Returns false if the
 * system has none. */
bool pool_reserve(const pool *shared, pool_range range);

/* The parts of this rank's share: an arena for slots, and the space for cells and team headers. */
pool_range pool_arena(const pool *shared, size_t index);
pool_range pool_signal_space(const pool *shared);
/* Returns the memory of a rank's call log, which that rank writes and its node reads. NULL if the
 * pool is too small for logs. */
void *pool_log(const pool *shared, int local_rank);

/* Returns the range of a rank's inbox. It is empty if the pool is too small for inboxes. */
pool_range pool_inbox(const pool *shared, int local_rank);
/* Appends an extension of one arena's size for this rank, not yet reserved. The range is empty if
 * the file cannot grow. */
pool_range pool_extend(pool *shared);
/* Maps all extensions that any rank has appended so far. Returns false if the system refuses. */
bool pool_map_extensions(pool *shared);

static inline share_front *pool_front(const pool *shared, int local_rank)
{
    return (share_front *)(shared->memory + (size_t)local_rank * shared->share_bytes);
}

/* Maps any new extensions, so that all handles that this thread has seen are usable. Returns false
 * if the system refuses. */
static inline bool pool_catch_up(pool *shared)
{
    return atomic_load_explicit(&pool_front(shared, 0)->extensions, memory_order_relaxed) ==
               atomic_load_explicit(&shared->mapped, memory_order_acquire) ||
           pool_map_extensions(shared);
}

/* Returns NULL if the handle lies in an extension that this process has not mapped yet. */
char *pool_address_in_extension(const pool *shared, pool_handle handle);

static inline char *pool_address(const pool *shared, pool_handle handle)
{
    size_t offset = (size_t)handle * HANDLE_BYTES;
    return __builtin_expect(offset < shared->bytes, true)
               ? shared->memory + offset
               : pool_address_in_extension(shared, handle);
}

#endif
