#include "runtime/execution/program.h"

static bool is_slot_of(place at, int local_rank)
{
    return at.space == SPACE_SLOT && at.owner == local_rank;
}

static bool is_through_with_slot_at_signal(const plan *steps, const section *part, int local_rank)
{
    bool has_signalled = false;
    for (const step *now = steps->steps + part->first; now < steps->steps + part->end; now++) {
        if (has_signalled &&
            (is_slot_of(now->to, local_rank) || is_slot_of(now->from, local_rank) ||
             is_slot_of(now->with, local_rank)))
            return false;
        has_signalled |= now->kind == STEP_SIGNAL;
    }
    return has_signalled && rank_set_next(&part->readers, 1 - local_rank, 2) == 1 - local_rank;
}

/* An await has no use for `with`, so it names the rank that is awaited next. */
static void link_awaits(plan *steps, const section *part)
{
    int next = -1;
    for (size_t i = part->end; i-- > part->first;) {
        step *now = &steps->steps[i];
        if (now->kind == STEP_SIGNAL)
            next = -1;
        if (now->kind != STEP_AWAIT)
            continue;
        now->with.owner = next == now->peer ? -1 : next;
        next = now->peer;
    }
}

program program_of(plan *steps, const reduction *how, int local_rank, int local_ranks)
{
    program made = {steps, .may_give_slots = local_ranks == 2};
    for (const section *part = steps->sections; part < steps->sections + steps->section_count;
         part++) {
        link_awaits(steps, part);
        made.sends_messages |= part->has_messages;
        if (made.may_give_slots && part->slot_bytes)
            made.may_give_slots =
                !part->has_messages && is_through_with_slot_at_signal(steps, part, local_rank);
    }
    for (const step *now = steps->steps; now < steps->steps + steps->step_count; now++)
        made.makes_single_copies |= now->kind >= STEP_EXPOSE;
    made.is_one_pass = steps->section_count == 1 && steps->frames == 1 && !made.sends_messages &&
                       !made.makes_single_copies && !steps->private_bytes && (!how || how->kernel);
    return made;
}
