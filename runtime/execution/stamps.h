/* The steps by which the two ends of a block compare its length. */
#ifndef RUNTIME_EXECUTION_STAMPS_H
#define RUNTIME_EXECUTION_STAMPS_H

#include "runtime/execution/execution.h"

#include <string.h>

/* A stamp is good for one call alone, so one that is left from an earlier call does not pass. */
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
    return hash_word(hash_word(active->mark.digest, told.from_writer), told.to_writer);
}

/* Returns false after a fault. */
static NEVER_INLINE bool take_stamp_step(execution *active, const lane *mine, const step *now)
{
    uint64_t stamp = stamp_of(active, now), found;
    if (now->kind == STEP_STAMP) {
        memcpy(lane_address(active, mine, now->to), &stamp, sizeof stamp);
        return true;
    }
    memcpy(&found, lane_address(active, mine, now->from), sizeof found);
    return found == stamp || execution_fail(active, FAULT_OTHER_LENGTH, now->peer);
}

#endif
