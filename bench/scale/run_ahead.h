/* How many frames a simulated writer may be ahead of its readers. Both simulations
 * (simulated_plan.c and node/player.c) use this, which takes the limits from the real shared-memory
 * transport. */
#ifndef BENCH_SCALE_RUN_AHEAD_H
#define BENCH_SCALE_RUN_AHEAD_H

#include "transport/shared_memory/frames.h"
#include "transport/shared_memory/slot_classes.h"

/* Calls of one frame could run further
 * ahead, but the simulations play one call at a time. */
static inline size_t frames_ahead(size_t slot_bytes)
{
    int bits = slot_bits(slot_bytes);
    return smaller(LONG_RING_CELLS, slot_budgets[slot_class_of(bits)] >> bits);
}

#endif
