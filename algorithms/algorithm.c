#include "algorithms/algorithm.h"

const char *const method_names[METHODS] = {"automatic", "flat",  "leader",
                                           "slices",    "relay", "direct"};

const char *configuration_refusal(const configuration *how, const workload *work)
{
    if (how->algorithm->needs_commutative && !work->commutative)
        return "it needs a commutative operation";
    return how->algorithm->hierarchy ? how->algorithm->hierarchy->refusal(work, how) : NULL;
}
