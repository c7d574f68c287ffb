#include "algorithms/one_way.h"

#include "algorithms/build.h"

#include <stdlib.h>

/* Looks in one rank's plan for a message step, or its counterpart in shared memory. */
static flow flow_without(const configuration *how, const workload *work, int rank,
                         step_kind by_message, step_kind on_node)
{
    shape call = {work->collective, .commutative = work->commutative,
                  .bytes = round_up(work->bytes, work->element), .element = work->element,
                  .order = work->order};
    plan *steps = plan_build(&call, work->resources, how, rank);
    flow found = !steps ? FLOW_LACKS_MEMORY : steps->frames > 1 ? FLOWS_IN_PIECES : FLOWS_ONE_WAY;
    for (size_t i = 0; steps && i < steps->step_count; i++)
        if (steps->steps[i].kind == by_message || steps->steps[i].kind == on_node)
            found = FLOWS_BACK;
    free(steps);
    return found;
}

/* The blocks of a gatherv or scatterv need no check: short ones always go through buffers. */
flow configuration_flow(const configuration *how, const workload *work)
{
    collective kind = work->collective;
    if (work->bytes > LONGEST_ONE_WAY_CALL || collective_is_irregular(kind) ||
        !(collective_has_root(kind) || collective_scans(kind)))
        return FLOWS_ONE_WAY;
    if (collective_has_all(kind, TO_ROOT))
        return flow_without(how, work, 0, STEP_SEND, STEP_SIGNAL);
    flow first = flow_without(how, work, 0, STEP_RECEIVE, STEP_AWAIT);
    flow last = collective_scans(kind)
                    ? flow_without(how, work, work->ranks - 1, STEP_SEND, STEP_SIGNAL)
                    : first;
    return first > last ? first : last;
}
