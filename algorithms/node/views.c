#include "algorithms/node/views.h"

/* Copying less than this takes no longer than waiting for the readers. */
#define WORTH_OFFERING (8 * KIB)

void node_offer(node *here, space input, size_t bytes)
{
    here->has_views = here->call->work.resources.sharing &&
                      here->call->configuration.copy != COPY_STREAMING && here->size > 1 &&
                      bytes >= WORTH_OFFERING && (input == SPACE_INPUT || input == SPACE_OUTPUT);
    if (here->has_views)
        plan_offer(here->plan, input);
}

void node_post(const node *here, span copy, span original)
{
    (here->has_views ? plan_copy_unless_offered : plan_copy)(here->plan, copy, original);
}

span node_view(const node *here, span copy, span original)
{
    return here->has_views ? plan_view(here->plan, copy, original) : copy;
}

void node_end_views(node *here, subgroup readers)
{
    if (!here->has_views)
        return;
    here->viewers = readers;
    here->viewed = node_next_stage(here);
    for (int i = 0; i < readers.count; i++)
        if (readers.members[i] == here->me)
            node_signal(here, here->viewed);
}
