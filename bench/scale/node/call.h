/* One call on one simulated machine, with a rank on each core. */
#ifndef BENCH_SCALE_NODE_CALL_H
#define BENCH_SCALE_NODE_CALL_H

#include "algorithms/build.h"
#include "machines.h"

typedef struct simulated_call {
    const hardware *hardware;
    resources resources;
    shape shapes[MOST_CORES];
    size_t user_bytes[MOST_CORES];
    extent sent[MOST_CORES][MOST_CORES], received[MOST_CORES][MOST_CORES];
} simulated_call;

/* The seed picks the root, and irregular blocks of a half to one and a half times `bytes`. */
void simulated_call_set(simulated_call *wanted, collective kind, size_t bytes, uint64_t seed);
/* As play_plans. The configuration must accept the call. */
double simulated_call_seconds(const simulated_call *wanted, const configuration *how, double limit);

#endif
