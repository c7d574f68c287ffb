/* How a rank finds the others: its number, the job's size, and a way to trade a few bytes. */
#ifndef TRANSPORT_BOOTSTRAP_BOOTSTRAP_H
#define TRANSPORT_BOOTSTRAP_BOOTSTRAP_H

#include "support/status.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct bootstrap {
    int rank, size;
    void *context;
    /* Lines up `bytes` from each rank in `all`. Every rank calls it, with the same length. */
    coll_status (*allgather)(void *context, const void *mine, void *all, size_t bytes);
    /* Tells the launcher that this rank ends in order, and frees the context. May be NULL. */
    void (*close)(void *context);
    /* These two spare a node's ranks a copy each. All ranks say once whether they will receive,
     * which rank 0 does. The others then pass NULL for `all`. Either may be NULL. */
    coll_status (*choose_receivers)(void *context, bool receives);
    coll_status (*gather_to_receivers)(void *context, const void *mine, void *all, size_t bytes);
    /* For the job's end: waits for all ranks without taking a core, and gives them the largest of
     * each value. NULL where an allgather waits that way. */
    coll_status (*part)(void *context, uint32_t *values, int count);
    /* Asks the launcher to end the job. NULL where an exit does that. */
    void (*abort)(void *context);
} bootstrap;

/* From the allgather that the user gave to coll_init_with. */
coll_status bootstrap_from_callback(int rank, int size, coll_allgather_function *allgather,
                                    void *context, bootstrap *opened);

#endif
