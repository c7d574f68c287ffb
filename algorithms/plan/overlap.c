#include "algorithms/plan/overlap.h"

#include <string.h>

/* For each space, the smallest range that covers all that some steps touch. All ranks' slots count
 * as one. */
typedef struct footprint {
    struct {
        ptrdiff_t begin, end;
    } of[SPACES];
} footprint;

static void footprint_add(footprint *to, place at, size_t bytes)
{
    if (!bytes || at.space == SPACE_NONE)
        return;
    __typeof__(&to->of[0]) stretch = &to->of[at.space];
    ptrdiff_t end = at.offset + (ptrdiff_t)bytes;
    bool is_empty = stretch->begin == stretch->end;
    stretch->begin = is_empty || at.offset < stretch->begin ? at.offset : stretch->begin;
    stretch->end = is_empty || end > stretch->end ? end : stretch->end;
}

static bool footprint_meets(const footprint *touched, place at, size_t bytes)
{
    return bytes && at.offset < touched->of[at.space].end &&
           touched->of[at.space].begin < at.offset + (ptrdiff_t)bytes;
}

/* Whether messages may be moved across this step. That is not so for the kinds from STEP_WAIT on:
 * they synchronise with the node's ranks, whose accesses no step here shows, or compare lengths,
 * which must come before the messages that rely on them. */
static bool is_transparent(const step *one)
{
    return one->kind < STEP_WAIT;
}

static bool is_message(const step *one)
{
    return one->kind == STEP_SEND || one->kind == STEP_RECEIVE;
}

static step *next_wait(step *from, step *end)
{
    while (from < end && from->kind != STEP_WAIT)
        from++;
    return from;
}

static bool leaves_alone(const step *first, const step *end, const footprint *sent)
{
    for (const step *one = first; one < end; one++)
        if (!is_transparent(one) || footprint_meets(sent, one->to, one->bytes))
            return false;
    return true;
}

/* Moves receives in front of the wait, in their order, until one needs memory that is busy. */
static void hoist_receives(step *wait, const step *end, footprint busy)
{
    for (step *one = wait + 1; one < end && is_transparent(one); one++) {
        if (one->kind == STEP_RECEIVE) {
            if (footprint_meets(&busy, one->to, one->bytes))
                break;
            step receive = *one;
            memmove(wait + 1, wait, (size_t)(one - wait) * sizeof *wait);
            *wait++ = receive;
        } else {
            footprint_add(&busy, one->to, one->bytes);
            footprint_add(&busy, one->from, one->bytes);
            footprint_add(&busy, one->with, one->bytes);
        }
    }
}

static uint16_t batch_of(step_kind kind, unsigned round)
{
    return (uint16_t)(round % 2 * 2 + (kind == STEP_SEND));
}

static void overlap_section(step *first, step *end)
{
    unsigned round = 0;
    for (step *one = first; one < end; round += one++->kind == STEP_WAIT)
        if (is_message(one))
            one->batch = batch_of(one->kind, round);

    /* The memory in use as a round begins: that of its hoisted receives, and of the previous
     * round's sends. */
    footprint busy = {0};
    round = 0;
    for (step *wait = next_wait(first, end), *next; (next = next_wait(wait + 1, end)) < end;
         wait = next, round++) {
        footprint sent = {0};
        bool receives = false;
        for (const step *one = first; one < wait; one++) {
            place at = one->kind == STEP_SEND ? one->from : one->to;
            if (is_message(one))
                footprint_add(&busy, at, one->bytes);
            receives |= one->kind == STEP_RECEIVE && one->batch == batch_of(STEP_RECEIVE, round);
            if (one->kind == STEP_SEND)
                footprint_add(&sent, at, one->bytes);
        }
        /* A round that only sends keeps its full wait, whose purpose is to keep later sends off the
         * link. */
        bool leaves_sends = receives && leaves_alone(wait + 1, next, &sent);
        wait->batches_left = (uint16_t)(1U << batch_of(STEP_RECEIVE, round + 1) |
                                        (unsigned)leaves_sends << batch_of(STEP_SEND, round));
        hoist_receives(wait, next, busy);
        busy = leaves_sends ? sent : (footprint){0};
        first = wait;
    }
}

void plan_overlap_rounds(plan *steps)
{
    for (const section *part = steps->sections; part < steps->sections + steps->section_count;
         part++)
        if (part->has_messages)
            overlap_section(steps->steps + part->first, steps->steps + part->end);
}
