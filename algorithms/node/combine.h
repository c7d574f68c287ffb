/* Reduces the inputs of a node's ranks through their slots, for the two_level algorithms. The sum
 * goes either up a tree to the first leader, or in *slices*, one for each leader. The functions
 * that take a non-const node use up stages, so all members must call them in the same order (see
 * node.h). */
#ifndef ALGORITHMS_NODE_COMBINE_H
#define ALGORITHMS_NODE_COMBINE_H

#include "algorithms/node/node.h"

/* Returns where a leader keeps the sum of the node's ranks: at `usual` if they form one subtree of
 * the order of sums, and otherwise in scratch, as several partial sums. */
sums node_total(node *here, span usual);

/* Reduces the inputs up the tree of subgroups, into the first leader's `result`. */
void node_reduce(node *here, span input, sums result);
/* Awaits `stage` of all members, and adds up the range `stretch` of their slots. `mine`, unless it
 * is empty, replaces this rank's range. */
void node_add_slots(node *here, span mine, span stretch, int stage, sums result);

/* Reduces an input that has one slice for each leader. Each leader's `result` gets its slice of the
 * sum. The result may lie at the leader's own slice of the input, or at node_summed_slice. */
void node_reduce_slices(node *here, const blocks *input, sums result);
/* Reduces the nodes' totals between their leaders, by the network algorithm's allreduce or
 * reduce. */
void node_reduce_between(const node *here, sums total, span output);
/* Returns where a leader's slice lies in the slot of member `index`. */
span node_slice(const node *here, const blocks *slices, int leader, int index);
/* Returns the place in shared memory where a leader can leave its summed slice with the least
 * work. */
span node_summed_slice(const node *here, const blocks *slices, int leader);
/* Copies all slices from node_summed_slice to the output: on every member or, with `root_only`, on
 * the first leader alone. With `root_only`, that leader's own slice must be in its output already,
 * unless slices_are_collected_in_tiers. */
void node_collect_slices(node *here, const blocks *output, bool root_only);

/* A range of a rank's input, and where it belongs among the slices. */
typedef struct contribution {
    span data;
    int slice;
    size_t offset;
} contribution;

/* Whether node_reduce_slices would use node_relay for this number of slices. */
bool node_relays(const node *here, int slices);
/* Reduces by the relay method. A slice's running sum starts in the slot of the member before the
 * slice's leader. The members add to it one after another, going backwards, so that its leader
 * comes last. */
void node_relay(node *here, const blocks *slices, const contribution *input, int count,
                span result);

#endif
