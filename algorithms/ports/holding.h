/* A *holding* is the partial sums that stand for some nodes or ranks, as sums.h has them. Unlike
 * `sums`, its leaves need not be consecutive, and its partial sums may lie anywhere. */
#ifndef ALGORITHMS_PORTS_HOLDING_H
#define ALGORITHMS_PORTS_HOLDING_H

#include "algorithms/ports/links.h"

typedef struct holding {
    sums *parts; /* each is a single sum */
    int count, room;
} holding;

/* The tree that the call's sums follow between nodes. Its leaves are ranks if their order matters,
 * and else nodes. */
const sum_tree *holding_tree(const node *here);
/* The partial sums of these nodes, each so long. They have no place yet. */
holding holding_of(const node *here, const sum_tree *tree, node_range nodes, size_t bytes);
size_t holding_bytes(const holding *held);
/* Puts the partial sums side by side, and returns the room. */
span holding_place(holding *held, span room);

void holding_add(builder *plan, holding *to, sums single);
void holding_add_all(builder *plan, holding *to, const holding *more);
/* Sorts the parts by their leaves. */
void holding_sort(holding *parts);
/* Adds up the parts, which have the same leaves as the result. */
void holding_merge(builder *plan, const holding *result, holding *parts);

#endif
