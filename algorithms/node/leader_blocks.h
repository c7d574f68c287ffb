/* Where blocks lie while leaders move them. Counted from its node's first leader, every rank's
 * block belongs to one leader in turn, and a leader's slot holds its blocks of all nodes, node by
 * node.
 */
#ifndef ALGORITHMS_NODE_LEADER_BLOCKS_H
#define ALGORITHMS_NODE_LEADER_BLOCKS_H

#include "algorithms/node/node.h"

typedef struct leader_blocks {
    span *of_rank;  /* in the slot of this node's leader with that number */
    int *leader;    /* by rank */
    blocks by_node; /* on a leader: what it holds, as one block for each node */
} leader_blocks;

/* The blocks lies `offset` into each leader's slot. */
leader_blocks leader_blocks_of(const node *here, const blocks *shape, size_t offset);
/* As leader_blocks_of for equal blocks, without the work for each rank of the team: by_node, and my
 * own block. */
blocks leader_blocks_by_node(const node *here, size_t block_bytes, span *own);
/* The rank at some distance from the first leader of a part. */
int node_rank_after_leader(const node *here, int part, int after_first_leader);

#endif
