#include "runtime/execution/binding.h"

#include "transport/shared_memory/frames.h"

#include <string.h>

#define WORTH_FETCHING_EARLY 512
#define NOTE_BESIDE_SIGNAL (CACHE_LINE - offsetof(cell, note))

typedef struct binder {
    int local_rank, count;
    struct {
        int rank;
        step *await; /* the first await of this rank in the section */
    } peers[BOUND_PEERS];
} binder;

static int peer_index(const binder *self, int rank)
{
    int index = 0;
    while (index < self->count && self->peers[index].rank != rank)
        index++;
    return index;
}

static uint8_t base_of(binder *self, place at)
{
    if (at.space < SPACE_SLOT || at.owner == self->local_rank)
        return (uint8_t)at.space;
    int index = peer_index(self, at.owner);
    if (index == self->count || at.space == SPACE_VIEW)
        return UNBOUND;
    if (at.space == SPACE_SLOT)
        self->peers[index].await->actions[DENSE_MODE] = AWAIT_SLOT;
    return (uint8_t)(SPACES + 2 * index + (at.space == SPACE_NOTE));
}

static void bind_await(binder *self, step *await)
{
    int index = peer_index(self, await->peer);
    if (index == self->count && index < BOUND_PEERS) {
        self->peers[index].rank = await->peer;
        self->peers[self->count++].await = await;
    }
    await->to_base = (uint8_t)(SPACES + 2 * index);
    if (await->bytes > WORTH_FETCHING_EARLY ||
        (await->from.space == SPACE_NOTE && await->bytes <= NOTE_BESIDE_SIGNAL))
        await->bytes = 0;
    await->actions[DENSE_MODE] = await->bytes ? AWAIT_SLOT : AWAIT_NOTE;
}

static action action_of(const step *now, bool has_kernel)
{
    if (now->kind == STEP_COPY && now->to_base && now->from_base)
        return now->bytes >= sizeof(uint64_t) && now->bytes <= 2 * sizeof(uint64_t) ? COPY_WORDS
                                                                                    : COPY_DENSE;
    if (now->kind == STEP_REDUCE && has_kernel && now->to_base && now->from_base && now->with_base)
        return CALL_KERNEL;
    return now->kind == STEP_SUMMAND ? SKIP_SUMMANDS : now->kind == STEP_SIGNAL ? SIGNAL : ANY_STEP;
}

static void bind_section(step *first, step *end, binder *self, bool has_kernel)
{
    for (step *now = first; now < end; now++) {
        if (now->kind == STEP_AWAIT) {
            bind_await(self, now);
        } else if (now->kind <= STEP_SUM) {
            now->to_base = base_of(self, now->to);
            now->from_base = base_of(self, now->from);
            now->with_base = base_of(self, now->with);
        }
        if (now->kind != STEP_AWAIT)
            now->actions[DENSE_MODE] = (uint8_t)action_of(now, has_kernel);
    }
    int next_awaited = -1, summands = 0;
    for (step *now = end; now-- > first;) {
        bool moves_data = now->kind == STEP_COPY || now->kind == STEP_REDUCE;
        now->actions[LOOKUP_MODE] = moves_data ? ANY_STEP : now->actions[DENSE_MODE];
        now->actions[MEMCHECK_MODE] =
            now->kind == STEP_SIGNAL ? ANY_STEP : now->actions[LOOKUP_MODE];
        summands = now->kind == STEP_SUMMAND ? summands + 1 : 0;
        if (summands)
            now->peer = summands;
        if (now->kind == STEP_SIGNAL)
            next_awaited = -1;
        if (now->kind == STEP_AWAIT) {
            now->with.owner = next_awaited == now->peer ? -1 : next_awaited;
            next_awaited = now->peer;
        }
    }
}

static void bind_views(step *first, step *end)
{
    for (step *now = first; now < end; now++)
        if (now->kind == STEP_OFFER || now->kind == STEP_AWAIT || now->kind == STEP_SUM ||
            now->condition ||
            (now->kind != STEP_SUMMAND &&
             (now->from.space == SPACE_VIEW || now->with.space == SPACE_VIEW)))
            memset(now->actions, STEP_AMONG_VIEWS, sizeof now->actions);
}

void plan_bind(plan *steps, int local_rank, bool has_kernel)
{
    for (const section *part = steps->sections; part < steps->sections + steps->section_count;
         part++) {
        bind_section(steps->steps + part->first, steps->steps + part->end, &(binder){local_rank},
                     has_kernel);
        if (part->has_views)
            bind_views(steps->steps + part->first, steps->steps + part->end);
    }
}
