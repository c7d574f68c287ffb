/* The declared cost of a pipeline through all ranks, which the ring bcast and the ring scan
 * share. */
#ifndef ALGORITHMS_PATTERNS_CHAIN_H
#define ALGORITHMS_PATTERNS_CHAIN_H

#include "algorithms/call/segments.h"

/* The first segment crosses every link, and each further segment adds one round. */
static inline cost chain_cost(const workload *work, const configuration *how)
{
    size_t segment = larger(1, smaller(segment_for_chain(work, how), work->bytes));
    double filling = work->ranks - 2;
    return (cost){filling + (double)divide_up(work->bytes, segment),
                  filling * (double)segment + (double)work->bytes};
}

#endif
