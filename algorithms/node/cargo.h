/* Where blocks lie while carriers move them. Counted from its node's head, every rank's block
 * belongs to one carrier in turn, and a carrier's slot holds its blocks of all nodes, node by node.
 */
#ifndef ALGORITHMS_NODE_CARGO_H
#define ALGORITHMS_NODE_CARGO_H

#include "algorithms/node/node.h"

typedef struct cargo {
    span *of_rank;  /* in the slot of this node's carrier with that number */
    int *carrier;   /* by rank */
    blocks by_node; /* on a carrier: what it holds, as one block for each node */
} cargo;

/* The cargo lies `offset` into each carrier's slot. */
cargo cargo_of(const node *here, const blocks *shape, size_t offset);
/* As cargo_of for equal blocks, without the work for each rank of the team: by_node, and my own
 * block. */
blocks cargo_by_node(const node *here, size_t block_bytes, span *own);
/* The rank at some distance from the head of a part. */
int cargo_rank(const node *here, int part, int after_head);

#endif
