/* A *board* holds the blocks of a range of nodes side by side, node by node, so that any smaller
 * range is one message. */
#ifndef ALGORITHMS_PORTS_BOARD_H
#define ALGORITHMS_PORTS_BOARD_H

#include "algorithms/ports/links.h"

typedef struct board {
    const partition *nodes;
    const size_t *starts; /* of the blocks, in the order of nodes->members */
    node_range range;
    span room; /* for the caller to set */
} board;

/* For all nodes, with blocks of these sizes. */
board board_of(const node *here, const blocks *sizes);
size_t board_bytes(const board *all, node_range nodes);
/* Another board with the same sizes. */
board board_at(const board *sizes, node_range nodes, span room);
span board_part(const board *all, node_range nodes);
span board_block(const board *all, int node_index, int member);

/* Copy all of the board's blocks from, or to, their places by rank. */
void board_fill(builder *plan, const board *all, const blocks *by_rank);
void board_drain(builder *plan, const board *all, const blocks *by_rank);

#endif
