/* The fields that teams and requests hold for runtime/profile/. They are declared here because the
 * profile lies above teams and requests in the order of the folders. */
#ifndef RUNTIME_STATE_PROFILE_STATE_H
#define RUNTIME_STATE_PROFILE_STATE_H

#include "runtime/state/served_by.h"
#include "tuning/choice.h"

/* The sizes of the blocks that a rank sends in one call. A vector counts as one block. */
typedef struct block_sizes {
    uint64_t count, bytes, longest; /* empty blocks are not counted */
} block_sizes;

/* Where the profile has recorded a call, so that it can add the time of a later wait for it. */
typedef struct receipt {
    struct ledger_row *row;
    struct arrival_batch *batch; /* NULL if arrivals are not compared */
    uint32_t generation, index;
    block_sizes blocks;
} receipt;

typedef struct team_profile {
    const served_by *served_by; /* what served the latest call */
    const struct team_description *description;
    uint64_t calls; /* the number of calls whose arrival times are compared */
    /* Counts the calls, weighted by size, to time COLL_COMPARE's switches to and from the rival. */
    uint64_t turn_clock;
    struct arrival_batch *batch;
    uint32_t batch_limit;
    /* Two earlier readings of the time that the process has spent outside collectives. */
    int64_t outside_marks[2];
} team_profile;

#endif
