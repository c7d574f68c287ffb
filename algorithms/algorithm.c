#include "algorithms/algorithm.h"

#include "algorithms/patterns/direct.h"

const char *const method_names[METHODS] = {"automatic", "flat",  "leader",
                                           "slices",    "relay", "direct"};

const char *configuration_refusal(const configuration *how, const workload *work)
{
    if (how->algorithm->needs_commutative && !work->commutative)
        return "it needs a commutative operation";
    return how->algorithm->hierarchy ? how->algorithm->hierarchy->refusal(work, how) : NULL;
}

cost configuration_cost(const configuration *how, const workload *work)
{
    if (work->ranks == 1)
        return (cost){0, 0};
    if (!collective_hides_sizes(work->collective) || how->algorithm->takes_hidden_sizes)
        return how->algorithm->cost(work, how);
    workload padded = padded_workload(work, how);
    return how->algorithm->cost(&padded, how);
}
