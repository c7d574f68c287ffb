/* A *holding* is a list of partial sums (call/sums.h) that stands for some nodes or ranks. Unlike
 * in `sums`, its leaves need not be consecutive, and its partial sums may lie anywhere. Only
 * summing.c uses it. A zeroed holding is empty, and its list lasts until the plan is written. */
#ifndef ALGORITHMS_PORTS_HOLDING_H
#define ALGORITHMS_PORTS_HOLDING_H

#include "algorithms/ports/links.h"

typedef struct holding {
    sums *parts; /* each is a single sum */
    int count, room;
} holding;

/* Returns the tree that the call's sums follow between nodes. Its leaves are ranks if rank order
 * matters, and otherwise nodes. */
const sum_tree *holding_tree(const node *here);
/* Returns the partial sums that stand for these nodes, each of `bytes`. They have no memory until
 * holding_place. */
holding holding_of(const node *here, const sum_tree *tree, node_range nodes, size_t bytes);
size_t holding_bytes(const holding *held);
/* Places the partial sums side by side in `room`, and returns `room`. */
span holding_place(holding *held, span room);

void holding_add(builder *plan, holding *to, sums single);
void holding_add_all(builder *plan, holding *to, const holding *more);
/* Sorts the parts by their leaves. */
void holding_sort(holding *parts);
/* Adds up `parts` into `result`. Both must cover the same leaves. */
void holding_merge(builder *plan, const holding *result, holding *parts);

#endif
