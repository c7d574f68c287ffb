/* A plan, with what its executions need to know of it. */
#ifndef RUNTIME_EXECUTION_PROGRAM_H
#define RUNTIME_EXECUTION_PROGRAM_H

#include "algorithms/build.h"
#include "runtime/execution/operation.h"

/* What a plan is built from, besides the call and the rank. */
typedef struct recipe {
    configuration configuration;
    resources resources;
    call_bounds bounds;
    bool is_numbered, is_bounded; /* see algorithms/call/bounds.h */
    bool is_reproducible;         /* COLL_REPRODUCIBLE is set */
} recipe;

typedef struct program {
    plan *plan;
    bool sends_messages;
    bool is_short;    /* it is one pass with a frame, over the user's own offsets, and needs nothing
                         else */
    bool is_numbered; /* it was built for numbered blocks, or bounds */
    bool may_give_slots; /* as frame_open means it */
    bool streams_output; /* it is too long to stay in the cache */
    /* What comes may be shorter than its room: see shorter_blocks.h. */
    bool follows_root, takes_shorter_blocks;
    recipe recipe;
} program;

shape shape_of(const operation *call, bool is_reproducible);
/* The plan is for the caller to free. It is NULL without memory. */
program program_build(const recipe *how, const operation *call, int rank);

#endif
