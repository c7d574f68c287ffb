/* One call of a collective on one simulated machine, with a rank on each core. main.c sets a call
 * up, and then times it with each configuration. The caller sets `hardware` and `resources`
 * first. */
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

/* Sets the call's shape. The seed picks the root, and irregular blocks of 0.5 to 1.5 times
 * `bytes`. */
void simulated_call_set(simulated_call *wanted, collective kind, size_t bytes, uint64_t seed);
/* Builds all ranks' plans, and returns what play_plans does. The configuration must accept the
 * call. */
double simulated_call_seconds(const simulated_call *wanted, const configuration *how, double limit);

#endif
