/* The direct method of two_level: each block goes straight to its rank, so only its two ends need
 * to know its size. Between nodes, a block is a message. Inside a node, a sender's slot has a *pair
 * buffer* for each receiver, through which short blocks pass. A long block is copied once, from one
 * process to the other; in an alltoall it may pass through the pair buffer in pieces instead. The
 * two_level algorithms that only move data call this, on every rank. */
#ifndef ALGORITHMS_NODE_DIRECT_EXCHANGE_H
#define ALGORITHMS_NODE_DIRECT_EXCHANGE_H

#include "algorithms/node/routes.h"

/* Returns the lengths at which exchange_in_node changes a block's route. */
length_limits exchange_limits(const workload *work, const configuration *how, size_t done);
/* Copies this rank's own block, and exchanges the other blocks that are longer than `done`
 * bytes. */
void exchange_in_node(builder *plan, const call *call, size_t done);
/* Exchanges the whole call directly if the configuration asks for that, and otherwise calls
 * node_build_segments. */
void exchange_or_build_segments(builder *plan, const call *call, void (*build)(node *here));
/* Like exchange_or_build_segments, but a team on one node uses node_build_windows in place of
 * node_build_segments. */
void exchange_or_build_windows(builder *plan, const call *call,
                               void (*on_one_node)(node *here, int first, int end),
                               void (*across_nodes)(node *here));

#endif
