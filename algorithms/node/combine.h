/* Reducing the inputs of a node's ranks through their slots. */
#ifndef ALGORITHMS_NODE_COMBINE_H
#define ALGORITHMS_NODE_COMBINE_H

#include "algorithms/node/node.h"

/* Where a leader keeps the sum of the node's ranks: at `usual` if they are a subtree, and else in
 * scratch, as several partial sums. */
sums node_total(node *here, span usual);

/* Up the tree of subgroups, into the first leader's `result`. */
void node_reduce(node *here, span input, sums result);
/* Awaits all members, and adds the same stretch of their slots. `mine` stands for this rank's. */
void node_add_slots(node *here, span mine, span stretch, int stage, sums result);

/* The input has a slice for each leader, and each leader's `result` gets its slice of the sum.
 * That may be its own slice of the input, or node_summed_slice. */
void node_reduce_slices(node *here, const blocks *input, sums result);
/* Has the leaders reduce their nodes' totals between nodes, by an allreduce or a reduce. */
void node_reduce_between(const node *here, sums total, span output);
/* Where a leader's slice lies in a member's slot. */
span node_slice(const node *here, const blocks *slices, int leader, int index);
/* The place in shared memory where that leader can leave its slice with the least work. */
span node_summed_slice(const node *here, const blocks *slices, int leader);
/* Each leader has its slice in that place, and everybody copies them all out, or only the first
 * leader does. In that case, unless slices_are_collected_in_tiers, its own is in its output
 * already. */
void node_collect_slices(node *here, const blocks *output, bool root_only);

/* A stretch of a rank's input, and where it belongs among the slices. */
typedef struct contribution {
    span data;
    int slice;
    size_t offset;
} contribution;

/* Whether node_reduce_slices would relay so many slices. */
bool node_relays(const node *here, int slices);
/* A slice's running sum starts in the slot of the member before its leader. There the members add
 * to it in turn, going backwards, so that its leader comes last. */
void node_relay(node *here, const blocks *slices, const contribution *input, int count,
                span result);

#endif
