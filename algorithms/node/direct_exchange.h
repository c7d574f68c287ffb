/* two_level's direct method: each block goes straight to its rank, so only its two ends need to
 * know its size. Between nodes it is a message. Inside a node, a sender's slot has a *pair buffer*
 * for each receiver, which short blocks pass through. A long block is copied once, from one process
 * to the other; in an alltoall it may pass through the pair buffer in pieces instead. */
#ifndef ALGORITHMS_NODE_DIRECT_EXCHANGE_H
#define ALGORITHMS_NODE_DIRECT_EXCHANGE_H

#include "algorithms/node/routes.h"

/* Of exchange_in_node. */
length_limits exchange_limits(const workload *work, const configuration *how, size_t done);
/* Copies the own block, and hands over the others that are longer than `done` bytes. */
void exchange_in_node(builder *plan, const call *call, size_t done);
/* The whole call directly, if the configuration says so; or else as node_build_segments does. */
void exchange_or_build_segments(builder *plan, const call *call, void (*build)(node *here));
/* The same, with node_build_windows on one node. */
void exchange_or_build_windows(builder *plan, const call *call,
                               void (*on_one_node)(node *here, int first, int end),
                               void (*across_nodes)(node *here));

#endif
