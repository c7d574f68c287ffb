/* What scan and exscan share: their algorithms find the prefix, the result of all earlier ranks. */
#ifndef ALGORITHMS_SCAN_PREFIX_H
#define ALGORITHMS_SCAN_PREFIX_H

#include "algorithms/algorithm.h"

/* Writes the output from the prefix, which is NO_SPAN on the first rank. */
static inline void finish_scan(builder *plan, const call *call, span prefix)
{
    if (call->work.collective == EXSCAN)
        plan_copy(plan, call->output, prefix);
    else if (prefix.bytes)
        plan_reduce(plan, call->output, prefix, call->input);
    else
        plan_copy(plan, call->output, call->input);
}

#endif
