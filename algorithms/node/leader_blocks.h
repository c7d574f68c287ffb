/* Where blocks lie while leaders move them. A node's members are dealt out to its leaders in turn,
 * starting from the first leader. Leader i of each node talks to leader i of the others, and its
 * slot holds the blocks of all their members, node by node. */
#ifndef ALGORITHMS_NODE_LEADER_BLOCKS_H
#define ALGORITHMS_NODE_LEADER_BLOCKS_H

#include "algorithms/node/node.h"

typedef struct leader_blocks {
    span *of_rank;  /* in the slot of this node's leader with that number */
    int *leader;    /* by rank */
    blocks by_node; /* on a leader: what it holds, as one block for each node */
} leader_blocks;

/* The blocks begin `offset` into each leader's slot. */
leader_blocks leader_blocks_of(const node *here, const blocks *shape, size_t offset);
/* by_node for equal blocks, without work for each rank of the team. On a member that is no leader,
 * it is that of its leader. */
blocks leader_blocks_by_node(const node *here, size_t block_bytes);
/* Where a member's block lies in those of its leader. */
span leader_block_of(const node *here, const blocks *by_node, int index, size_t block_bytes);
/* The rank so many places after the first leader of a part. */
int node_rank_after_leader(const node *here, int part, int places);

#endif
