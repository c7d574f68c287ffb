/* How many frames a simulated writer may be ahead of its readers. */
#ifndef BENCH_SCALE_RUN_AHEAD_H
#define BENCH_SCALE_RUN_AHEAD_H

#include "transport/shared_memory/frames.h"

/* The budgets are those of transport/shared_memory/leases.c. Calls of one frame could run further
 * ahead, but the simulations play one call at a time. */
static inline size_t frames_ahead(size_t slot_bytes)
{
    size_t leased = CACHE_LINE;
    while (leased < slot_bytes)
        leased *= 2;
    return smaller(LONG_RING_CELLS, (leased <= 128 * KIB ? 512 * KIB : 2 * MIB) / leased);
}

#endif
