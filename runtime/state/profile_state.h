/* What teams and requests hold for profile/, which alone knows what it means. */
#ifndef RUNTIME_STATE_PROFILE_STATE_H
#define RUNTIME_STATE_PROFILE_STATE_H

#include "runtime/state/served_by.h"
#include "tuning/choice.h"

/* The blocks that a rank sends, or the vector. */
typedef struct block_sizes {
    uint64_t count, bytes, longest; /* of those that are not empty */
} block_sizes;

/* Where a call was noted, so that a later wait for it can be added. */
typedef struct receipt {
    struct ledger_row *row;
    struct arrival_batch *batch; /* NULL if arrivals are not compared */
    uint32_t generation, index;
    block_sizes blocks;
} receipt;

typedef struct team_profile {
    const served_by *served_by; /* of the latest call */
    const struct team_description *description;
    uint64_t calls; /* whose arrivals are compared */
    uint64_t turn_clock;
    struct arrival_batch *batch;
    uint32_t batch_limit;
    int64_t outside_marks[2];
} team_profile;

#endif
