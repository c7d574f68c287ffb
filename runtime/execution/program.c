#include "runtime/execution/program.h"

#include "runtime/execution/binding.h"

#include <stdlib.h>

enum { FEW_RANKS = 64 };
/* How much a reader prefetches before the signal, where a bound says little about a block's
 * length. */
#define LIKELY_BYTES 256

shape shape_of(const operation *call, bool is_reproducible)
{
    const reduction *how = call->reduction;
    return (shape){call->collective,
                   call->root,
                   call->in_place,
                   !how || how->commutative,
                   call->bytes,
                   how ? how->element : 1,
                   call->input_blocks,
                   call->output_blocks,
                   call->graph,
                   !how || how->exact ? ANY_ORDER
                   : is_reproducible  ? RANK_ORDER
                                      : PLACEMENT_ORDER};
}

static plan *build_plan(const recipe *how, shape call, int rank)
{
    extent few[2 * FEW_RANKS], *room = few;
    int ranks = how->resources.layout->size;
    if (how->is_numbered) {
        size_t count = (size_t)blocks_on_side(call.graph, false, ranks) +
                       (size_t)blocks_on_side(call.graph, true, ranks);
        if (count > LENGTH(few) && !(room = malloc(count * sizeof *room)))
            return NULL;
        call = shape_with_numbered_blocks(&call, how->is_bounded ? &how->bounds : NULL, ranks, rank,
                                          room);
    }
    plan *steps = plan_build(&call, how->resources, &how->configuration, rank);
    if (room != few)
        free(room);
    return steps;
}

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

static bool takes_shorter_blocks(const recipe *how, const operation *call)
{
    return how->is_bounded && collective_hides_sizes(call->collective) &&
           !how->configuration.algorithm->needs_crossings &&
           (!call->graph || collective_lists_edge_counts(call->collective, true));
}

program program_build(const recipe *how, const operation *call, int rank)
{
    shape wanted = shape_of(call, how->is_reproducible);
    plan *steps = build_plan(how, wanted, rank);
    if (!steps)
        return (program){0};
    const layout *ranks = how->resources.layout;
    program made = {steps, .is_numbered = how->is_numbered,
                    .may_hand_off_slots = part_size(&ranks->nodes, ranks->nodes.part_of[rank]) == 2,
                    .takes_shorter_blocks = takes_shorter_blocks(how, call), .recipe = *how};
    if (call->collective == BCAST) {
        workload work = workload_of(&wanted, how->resources);
        made.follows_root = configuration_follows_root(&how->configuration, &work);
    }
    for (const section *part = steps->sections; part < steps->sections + steps->section_count;
         part++) {
        made.sends_messages |= part->has_messages;
        if (made.may_hand_off_slots && part->slot_bytes)
            made.may_hand_off_slots =
                !part->has_messages &&
                is_through_with_slot_at_signal(steps, part, ranks->local_index[rank]);
    }
    bool makes_single_copies = false,
         has_loose_bounds = how->is_bounded && collective_hides_sizes(call->collective);
    for (step *now = steps->steps; now < steps->steps + steps->step_count; now++) {
        makes_single_copies |= now->kind >= STEP_EXPOSE;
        if (has_loose_bounds && now->kind == STEP_AWAIT)
            now->bytes = smaller(now->bytes, LIKELY_BYTES);
    }
    /* A block that is shorter than its receiver expects may come through the slot instead of by a
     * single copy, so a plan with single copies must keep its slots. */
    made.may_hand_off_slots &= !makes_single_copies;
    made.is_short = steps->section_count == 1 && steps->frames == 1 && !made.sends_messages &&
                    !makes_single_copies && !steps->private_bytes && !made.is_numbered;
    plan_bind(steps, ranks->local_index[rank], call->reduction && call->reduction->kernel);
    return made;
}
