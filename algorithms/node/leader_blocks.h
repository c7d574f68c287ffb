/* Says where blocks lie while two_level's leaders move them between nodes. A node's members are
 * assigned to its leaders round-robin, starting from the first leader. Leader i of each node talks
 * to leader i of the other nodes, and its slot holds the blocks of all their members, node by node.
 * These functions only compute places; they add no steps to the plan. */
#ifndef ALGORITHMS_NODE_LEADER_BLOCKS_H
#define ALGORITHMS_NODE_LEADER_BLOCKS_H

#include "algorithms/node/node.h"

typedef struct leader_blocks {
    span *of_rank;  /* by rank: the block's place in the slot of one of this node's leaders */
    int *leader;    /* by rank: the number of the leader that carries the block */
    blocks by_node; /* on a leader: what it holds, as one block for each node */
} leader_blocks;

/* Lays out blocks with the sizes of `shape`, starting at `offset` in each leader's slot. */
leader_blocks leader_blocks_of(const node *here, const blocks *shape, size_t offset);
/* Returns just by_node, for equal blocks, without a loop over all ranks of the team. A member that
 * is not a leader gets that of its leader. */
blocks leader_blocks_by_node(const node *here, size_t block_bytes);
/* Returns where the block of member `index` lies within `by_node`, taken as the blocks of its
 * leader. */
span leader_block_of(const node *here, const blocks *by_node, int index, size_t block_bytes);
/* Returns the rank that comes `places` after the first leader of a part, wrapping around. */
int node_rank_after_leader(const node *here, int part, int places);

#endif
