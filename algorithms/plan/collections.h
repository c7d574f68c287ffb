/* A *collection* is an await, and the steps that then copy from the awaited rank to the output.
 * Those that follow each other may be taken in any order, so that a late rank holds up only its own
 * data. */
#ifndef ALGORITHMS_PLAN_COLLECTIONS_H
#define ALGORITHMS_PLAN_COLLECTIONS_H

#include "algorithms/plan/plan.h"

/* The step after the collection that begins with `first`, or `first` if none does. */
static inline const step *collection_end(const step *first, const step *end)
{
    if (first == end || first->kind != STEP_AWAIT)
        return first;
    const step *now = first + 1;
    while (now < end && now->from.space >= SPACE_SLOT && now->from.owner == first->peer &&
           (now->kind == STEP_CHECK || (now->kind == STEP_COPY && now->to.space == SPACE_OUTPUT)))
        now++;
    return now > first + 1 ? now : first;
}

/* Sets can_be_overtaken. No two collections in a row have the same rank. */
void plan_mark_collections(plan *steps);

#endif
