/* Reading the other members' inputs where they lie.
 *
 * A member whose input lies in the shared heap *offers* it, and any other copies it to its slot.
 * Readers use a *view*, which is the one or the other. So the ranks need not agree first, and a
 * private buffer costs no more than it did. In a pass, all members call these four in turn, though
 * only readers need the third. */
#ifndef ALGORITHMS_NODE_VIEWS_H
#define ALGORITHMS_NODE_VIEWS_H

#include "algorithms/node/node.h"

/* For an input of so many bytes in all. A short one is always copied. */
void node_offer(node *here, space input, size_t bytes);
/* Copies a stretch of the input to the own slot, unless it is offered. */
void node_post(const node *here, span copy, span original);
/* What to read for such a stretch of another member's. The caller sets its owner. */
span node_view(const node *here, span copy, span original);
/* The readers are through with all views. The pass ends for a member that has offered only when
 * they say so. */
void node_end_views(node *here, subgroup readers);

#endif
