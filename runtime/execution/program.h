/* A plan, with what its executions need to know of it and have learnt about this machine. */
#ifndef RUNTIME_EXECUTION_PROGRAM_H
#define RUNTIME_EXECUTION_PROGRAM_H

#include "algorithms/plan.h"
#include "runtime/kernels/reduction.h"
#include "transport/shared_memory/copying.h"

typedef struct program {
    plan *plan;
    bool sends_messages;
    bool is_one_pass; /* of one frame, with no private memory */
    bool is_numbered; /* it was built for numbered blocks, or bounds; see algorithms/bounds.h */
    bool makes_single_copies;
    bool may_give_slots; /* as frame_open means it */
    bool streams_output; /* it is too long to stay in the cache */
    slot_writer writer;
} program;

/* `how` is NULL for a call that reduces nothing. */
program program_of(plan *steps, const reduction *how, int local_rank, int local_ranks);

#endif
