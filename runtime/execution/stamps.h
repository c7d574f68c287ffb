/* A "stamp" is a 64-bit word by which the two ends of a block compare its length, in collectives
 * where no other rank knows it. The executor writes and checks stamps, and shorter_blocks.c handles
 * a mismatch. The length is in the low bits. Above it is a hash of the call's digest, so that a
 * stamp left from an earlier call does not pass. */
#ifndef RUNTIME_EXECUTION_STAMPS_H
#define RUNTIME_EXECUTION_STAMPS_H

#include "runtime/execution/execution.h"

#include <string.h>

/* Whether the stamp gives the length that its writer can receive. In a rooted call a receiver
 * writes such a stamp for a sender that is to write straight into its buffer. */
static ALWAYS_INLINE bool stamp_tells_room(const execution *active, const step *now)
{
    return !stamp_lengths_of(now).from_writer && collective_has_root(active->operation->collective);
}

static ALWAYS_INLINE uint64_t stamp_of(const execution *active, const step *now)
{
    if (step_stamps_nothing(now))
        return 0;
    const operation *call = active->operation;
    stamp_lengths told = stamp_lengths_of(now);
    if (call->graph)
        told.from_writer =
            (now->kind == STEP_STAMP ? call->input_blocks : call->output_blocks)[now->with.owner]
                .bytes;
    else if (active->program->is_numbered)
        told = stamp_lengths_within(
            now, call->in_place && call->output_blocks ? call->output_blocks : call->input_blocks,
            call->output_blocks, call->bytes);
    return hash_word(active->mark.digest, 2 * !told.from_writer + !told.to_writer)
               << BLOCK_NUMBER_SHIFT |
           (stamp_tells_room(active, now) ? told.to_writer : told.from_writer);
}

static ALWAYS_INLINE uint64_t stamp_at(const execution *active, const lane *mine, const step *check)
{
    uint64_t found;
    memcpy(&found, lane_address(active, mine, check->from), sizeof found);
    return found;
}

static inline size_t stamp_length(uint64_t stamp)
{
    return stamp & LONGEST_BLOCK;
}

static inline bool stamps_are_of_one_call(uint64_t one, uint64_t other)
{
    return (one ^ other) <= LONGEST_BLOCK;
}

#endif
