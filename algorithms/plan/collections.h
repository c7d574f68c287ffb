/* A *collection* is an await, followed by the steps that copy from the awaited rank to the output.
 * Consecutive collections may run in any order, so that a late rank holds up only its own data. The
 * builder marks them in each finished plan, the executor reorders them, and the verifier also tries
 * them in reverse. */
#ifndef ALGORITHMS_PLAN_COLLECTIONS_H
#define ALGORITHMS_PLAN_COLLECTIONS_H

#include "algorithms/plan/plan.h"

/* Returns the step after the collection that begins at `first`, or `first` itself if none begins
 * there. */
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

/* Sets can_be_overtaken on each collection that another follows directly. A reorderable sequence
 * never has two collections from the same rank. */
void plan_mark_collections(plan *steps);

#endif
