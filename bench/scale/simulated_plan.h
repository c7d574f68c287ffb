/* Runs a plan in SimGrid's time for simulation.c, on the same model of a node as SimGrid's own
 * collectives. Messages are SimGrid's MPI messages. A signal that a rank reads, with what it then
 * takes from or puts into another's memory, crosses the node's loopback link as one message between
 * those ranks would. Local copies and reductions are free, as they are for SimGrid's
 * collectives. */
#ifndef BENCH_SCALE_SIMULATED_PLAN_H
#define BENCH_SCALE_SIMULATED_PLAN_H

#include "algorithms/call/algorithm.h"

/* Creates the simulated nodes. All simulated ranks are threads of one process, and share them. */
void simulated_nodes_create(const layout *team);
/* `data` is memory of any content, as long as the longest message. */
void simulate_plan(const plan *steps, int rank, void *data);

#endif
