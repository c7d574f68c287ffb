#include "runtime/execution/shorter_blocks.h"

#include "runtime/execution/stamps.h"

#include <string.h>

/* A copy of the call with the lengths that its senders really have. */
typedef struct shortening {
    operation call;
    program program; /* has no plan until a new one is needed */
    extent output_blocks[];
} shortening;

/* Records the real length of an output block, or of the whole output if that has no blocks. */
static bool shorten(execution *active, int block, size_t bytes)
{
    const operation *call = active->operation;
    if (!active->shortening) {
        size_t count = call->output_blocks
                           ? (size_t)blocks_on_side(call->graph, true, active->team->layout->size)
                           : 0;
        shortening *made = active->shortening = malloc(sizeof *made + count * sizeof(extent));
        if (!made)
            return execution_fail(active, FAULT_MEMORY, active->team->rank);
        *made = (shortening){*call};
        if (count)
            made->call.output_blocks =
                memcpy(made->output_blocks, call->output_blocks, count * sizeof(extent));
        active->operation = call = &made->call;
    }
    *(call->output_blocks ? &active->shortening->output_blocks[block].bytes
                          : &active->shortening->call.bytes) = bytes;
    return true;
}

static bool outdate(execution *active, const step *at)
{
    active->outdated_at = at;
    return false;
}

/* The block's real length if the stamp is this call's and announces a shorter block, or else 0. */
static size_t shorter_length(const execution *active, const lane *mine, const step *check)
{
    uint64_t own = stamp_of(active, check), found = stamp_at(active, mine, check);
    bool is_shorter =
        stamps_are_of_one_call(own, found) && found < own && !stamp_tells_room(active, check);
    return is_shorter && active->program->takes_shorter_blocks ? stamp_length(found) : 0;
}

/* Whether a receive of the block is posted already. It would wait for a message that the route for
 * the real length does not send. */
static bool has_started_receive(const execution *active, const step *check)
{
    for (const step *done = active->plan->steps + active->section->first; done < check; done++)
        if (done->kind == STEP_RECEIVE && done->to.space == SPACE_OUTPUT &&
            done->peer == check->peer)
            return true;
    return false;
}

/* Handles stamps that lie in private memory. They came in one padded exchange and are all at hand,
 * so one new plan serves for them all. */
static bool follow_private_stamps(execution *active, const lane *mine, const step *first)
{
    for (const step *check = first; check < active->plan->steps + active->section->end; check++) {
        size_t bytes = check->kind == STEP_CHECK && check->from.space < SPACE_SLOT
                           ? shorter_length(active, mine, check)
                           : 0;
        if (bytes && !shorten(active, check->with.owner, bytes))
            return false;
    }
    return outdate(active, first);
}

bool follow_stamp(execution *active, const lane *mine, const step *check)
{
    uint64_t own = stamp_of(active, check), found = stamp_at(active, mine, check);
    if (stamp_tells_room(active, check) && stamps_are_of_one_call(own, found) && found > own &&
        active->program->takes_shorter_blocks)
        return true;
    size_t bytes = shorter_length(active, mine, check);
    if (!bytes)
        return execution_fail(active, FAULT_OTHER_LENGTH, check->peer);
    const operation *call = active->operation;
    if (!call->graph && bound_within(&active->program->recipe.bounds.limits, bytes) == check->bytes)
        return shorten(active, check->with.owner, bytes);
    bool is_private = check->from.space < SPACE_SLOT;
    if ((is_private && call->graph) || has_started_receive(active, check))
        return execution_fail(active, FAULT_OTHER_LENGTH, check->peer);
    if (is_private)
        return follow_private_stamps(active, mine, check);
    /* The new plan is entered at this step, so all before it must have been taken. */
    bool has_overtaken = mine->has_overtaken && mine->next->peer != check->from.owner;
    return !has_overtaken && shorten(active, check->with.owner, bytes) && outdate(active, check);
}

bool follow_signal(execution *active, const step *await, const cell *theirs)
{
    uint32_t digest = atomic_load_explicit(&theirs->digest, memory_order_relaxed);
    size_t bytes = ((digest | HANDOFF_MASK) - ((uint32_t)active->mark.digest | HANDOFF_MASK)) /
                   (HANDOFF_MASK + 1);
    int rank = layout_neighbour(active->team->layout, active->team->rank, await->peer);
    if (!active->program->follows_root || !is_short_bcast(BCAST, bytes))
        return execution_fail(active, FAULT_OTHER_CALL, rank);
    if (bytes > active->operation->bytes)
        return execution_fail(active, FAULT_OTHER_LENGTH, rank);
    return shorten(active, 0, bytes) && outdate(active, await);
}

bool follow_message(execution *active, const step *wait)
{
    return active->arrived_bytes == active->operation->bytes ||
           (shorten(active, 0, active->arrived_bytes) && outdate(active, wait));
}

/* Finds the step of the new plan that corresponds to `old`. A block has one check before its first
 * use, and a rank of a bcast learns the length at its first await or wait. */
static const step *same_step(const plan *steps, const section *part, const step *old)
{
    const step *now = steps->steps + part->first;
    while (now->kind != old->kind ||
           (old->kind == STEP_CHECK && now->with.owner != old->with.owner))
        now++;
    return now;
}

bool execution_replan(execution *active)
{
    shortening *real = active->shortening;
    program before = *active->program;
    if (before.follows_root) {
        before.recipe.is_numbered = before.recipe.is_bounded = true;
        before.recipe.bounds.of_all = size_class(real->call.bytes);
    }
    program after = program_build(&before.recipe, &real->call, active->team->rank);
    if (!after.plan)
        return execution_fail(active, FAULT_MEMORY, active->team->rank);
    active->section = after.plan->sections + (active->section - active->plan->sections);
    active->lanes->next = same_step(after.plan, active->section, active->outdated_at);
    active->lanes->has_overtaken = false;
    active->outdated_at = NULL;
    /* The private memory was taken for the first plan, whose blocks were no shorter. */
    after.plan->private_bytes = before.plan->private_bytes;
    free(real->program.plan);
    real->program = after;
    active->program = &real->program;
    active->plan = after.plan;
    /* The lane's table of bases was filled for the old plan, and lookups do not use it. */
    active->mode = (uint8_t)more(active->mode, LOOKUP_MODE);
    active->arrived_bytes = real->call.bytes;
    active->signal_digest = signal_digest_of(active);
    return true;
}

void shortening_free(execution *active)
{
    free(active->shortening->program.plan);
    free(active->shortening);
}
