#include "algorithms/call/algorithm.h"

const char *const method_names[METHODS] = {"automatic", "flat",   "leader", "slices",
                                           "relay",     "direct", "pairs",  "ports"};

const char *const copy_names[COPY_WAYS] = {"string", "vectors", "streaming"};

const char *configuration_refusal(const configuration *how, const workload *work)
{
    if (how->algorithm->needs_commutative && !work->commutative)
        return "it needs a commutative operation";
    return how->algorithm->hierarchy ? how->algorithm->hierarchy->refusal(work, how) : NULL;
}

bool configuration_keeps_order(const configuration *how, const workload *work)
{
    if (work->order == ANY_ORDER || work->ranks == 1)
        return true;
    if (how->algorithm->hierarchy)
        return how->algorithm->hierarchy->keeps_order(work, how);
    return work->order == RANK_ORDER && !how->algorithm->has_own_order;
}
