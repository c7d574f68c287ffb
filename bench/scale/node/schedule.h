/* Decides which simulated rank acts next: of those that are ready, the one whose clock is furthest
 * behind. player.c takes ranks out one at a time, and it and messages.c wake them. */
#ifndef BENCH_SCALE_NODE_SCHEDULE_H
#define BENCH_SCALE_NODE_SCHEDULE_H

#include "machines.h"

/* A zeroed schedule has no rank ready. */
typedef struct schedule {
    double clocks[MOST_CORES];
    bool ready[MOST_CORES];
    int heap[MOST_CORES], count;
} schedule;

/* Makes a rank ready, no earlier than `time`. A rank that is ready already keeps its time. */
void schedule_wake(schedule *ranks, int rank, double time);
/* Removes and returns the next rank. At least one must be ready. */
int schedule_next(schedule *ranks);

#endif
