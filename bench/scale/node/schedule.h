/* Which simulated rank acts next: the one whose clock is furthest behind. */
#ifndef BENCH_SCALE_NODE_SCHEDULE_H
#define BENCH_SCALE_NODE_SCHEDULE_H

#include "machines.h"

/* All zeros has no rank ready. */
typedef struct schedule {
    double clocks[MOST_CORES];
    bool ready[MOST_CORES];
    int heap[MOST_CORES], count;
} schedule;

/* Makes a rank ready, no earlier than this. One that is ready already keeps its time. */
void schedule_wake(schedule *ranks, int rank, double time);
/* Takes the next rank out. Some must be ready. */
int schedule_next(schedule *ranks);

#endif
