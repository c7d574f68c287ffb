/* Between two ranks of a graph, MPI has the first edge out meet the first edge in. MPICH 4.0 and
 * MVAPICH have it meet the last. A program gets the same blocks from libcoll as from its host. */
#ifndef MPI_HOST_EDGE_ORDER_H
#define MPI_HOST_EDGE_ORDER_H

#include "algorithms/call/collective.h"

/* Tries the host on a graph of this rank alone. All ranks call it at start, before the program can
 * make communicators or threads of its own, and it leaves no communicator behind. */
void edge_order_learn(void);

/* By collective. All are false until it is learnt. */
extern bool host_reverses_edges[COLLECTIVES] __attribute__((visibility("hidden")));

#endif
