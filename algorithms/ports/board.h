/* A *board* holds the blocks of a range of nodes side by side, node by node, so that the blocks of
 * any smaller range are one message. The builders of the ports method lay out their slots with
 * boards. A board's array lasts until the plan is written. */
#ifndef ALGORITHMS_PORTS_BOARD_H
#define ALGORITHMS_PORTS_BOARD_H

#include "algorithms/ports/links.h"

typedef struct board {
    const partition *nodes;
    const size_t *starts; /* the blocks' offsets, in the order of nodes->members */
    node_range range;
    span room; /* the board's memory, which the caller sets */
} board;

/* Returns a board for all nodes, with blocks of these sizes. It has no memory yet. */
board board_of(const node *here, const blocks *sizes);
size_t board_bytes(const board *all, node_range nodes);
/* Returns a board with the same block sizes, for a range of nodes, in `room`. */
board board_at(const board *sizes, node_range nodes, span room);
span board_part(const board *all, node_range nodes);
span board_block(const board *all, int node_index, int member);

/* board_fill copies all of the board's blocks in from a buffer in rank order. board_drain copies
 * them out to one. */
void board_fill(builder *plan, const board *all, const blocks *by_rank);
void board_drain(builder *plan, const board *all, const blocks *by_rank);

#endif
