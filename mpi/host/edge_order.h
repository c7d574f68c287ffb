/* Finds out how the host matches repeated edges between two ranks of a graph. MPI says that the
 * first outgoing edge meets the first incoming one, but in MPICH 4.0 and MVAPICH it meets the last.
 * The translation of neighbourhood calls follows the host, so that a program gets the same blocks
 * with and without libcoll. */
#ifndef MPI_HOST_EDGE_ORDER_H
#define MPI_HOST_EDGE_ORDER_H

#include "algorithms/call/collective.h"

/* Tries the host on a graph of this rank alone. All ranks call it at start, before the program can
 * make communicators or threads of its own, and it leaves no communicator behind. */
void edge_order_learn(void);

/* Indexed by collective. All are false until edge_order_learn has run. */
extern bool host_reverses_edges[COLLECTIVES] __attribute__((visibility("hidden")));

#endif
