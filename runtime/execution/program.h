/* A program is a bound plan together with the facts about it that the executor needs in each call.
 * runtime/planning/ builds programs for the plan cache, and shorter_blocks.c rebuilds one in
 * mid-call. Building is local, and the executor only reads a program, so calls may share one. */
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
    /* The plan is one pass with one frame, on the user's own offsets, without messages, single
     * copies or private memory. */
    bool is_short;
    bool is_numbered;        /* the plan was built for numbered blocks, or for bounds */
    bool may_hand_off_slots; /* a slot may be handed off to its reader: see frame_open */
    bool streams_output;     /* the output is too long for the cache, so stores bypass it */
    /* Whether less may arrive than the receiver's count allows (shorter_blocks.h): in a bcast that
     * takes its length from the root, and in the blocks of a v-collective. */
    bool follows_root, takes_shorter_blocks;
    recipe recipe;
} program;

shape shape_of(const operation *call, bool is_reproducible);
/* Builds and binds this rank's plan. The caller must free the plan, which is NULL if out of
 * memory. */
program program_build(const recipe *how, const operation *call, int rank);

#endif
