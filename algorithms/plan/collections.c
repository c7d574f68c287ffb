#include "algorithms/plan/collections.h"

static void mark_section(step *now, const step *end)
{
    rank_set in_row = {0};
    for (step *before = NULL; now < end;) {
        ptrdiff_t length = collection_end(now, end) - now;
        bool follows = length && before && !rank_set_has(&in_row, now->peer);
        if (follows)
            before->can_be_overtaken = true;
        else if (length)
            in_row = (rank_set){0};
        if (length)
            rank_set_add(&in_row, now->peer);
        before = length ? now : NULL;
        now += length ? length : 1;
    }
}

void plan_mark_collections(plan *steps)
{
    for (const section *part = steps->sections; part < steps->sections + steps->section_count;
         part++)
        if (part->has_frame)
            mark_section(steps->steps + part->first, steps->steps + part->end);
}
