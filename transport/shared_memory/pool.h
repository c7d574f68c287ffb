/* The node's shared memory: one anonymous file, reserved at start, which goes with its last user.
 * Each rank has a share of it on its own NUMA domain, and lends areas of that share to its teams.
 */
#ifndef TRANSPORT_SHARED_MEMORY_POOL_H
#define TRANSPORT_SHARED_MEMORY_POOL_H

#include "transport/shared_memory/frames.h"

#include "support/status.h"

#include <pthread.h>

/* An area's place in the pool, as ranks tell each other. */
typedef uint32_t area_handle;
#define NO_AREA UINT32_MAX
#define POOL_LOG_BYTES (32 * KIB)

typedef struct pool {
    char *memory; /* NULL without a pool */
    size_t bytes, share_bytes;
    size_t log_offset;        /* in every rank's share; 0 where the shares have no room for logs */
    size_t first[AREA_SIZES]; /* this rank's areas */
    int count[AREA_SIZES];
} pool;

/* An empty file that the other ranks of the node can open through /proc. Returns -1 on failure. */
int pool_file_create(void);
size_t pool_usual_bytes(int local_ranks);
/* Maps the file that a process has open, and reserves this rank's share of it. Areas of other ranks
 * may be used once those have done the same. numa may be negative. */
coll_status pool_attach(pool *shared, int pid, int file, size_t bytes, int local_rank,
                        int local_ranks, int numa);
void pool_detach(pool *shared);

/* Lends one of this rank's areas to so many users, this rank included. NO_AREA if all are taken. */
area_handle pool_take(pool *shared, area_size size, int users);
/* Takes back an area that nobody came to use. */
void pool_return(pool *shared, area_handle handle);
area *pool_area(const pool *shared, area_handle handle);
/* Memory that a rank writes and its node reads, or NULL in a pool too small for that. */
void *pool_log(const pool *shared, int local_rank);

#endif
