/* Lets two_level's reductions read the other members' inputs without a copy. A member whose input
 * lies in the shared heap *offers* it, and any other member copies it to its slot. Readers use a
 * *view*, which the executor resolves to the one or the other. So the ranks need not agree on where
 * their buffers lie.
 *
 * In a pass, members call node_offer, node_post, node_view and node_end_views in that order. All
 * must call the first and the last. */
#ifndef ALGORITHMS_NODE_VIEWS_H
#define ALGORITHMS_NODE_VIEWS_H

#include "algorithms/node/node.h"

/* Offers an input of `bytes` in all, if it turns out to lie in the shared heap. A short input is
 * always copied, and so is any under COPY_STREAMING. */
void node_offer(node *here, space input, size_t bytes);
/* Copies a range of the input to this member's slot, unless the input is offered. */
void node_post(const node *here, span copy, span original);
/* Returns the view through which to read such a range of another member's input. The caller sets
 * the span's owner. */
span node_view(const node *here, span copy, span original);
/* Marks the point at which `readers` have finished with all views. A member that has offered its
 * input awaits them at the end of the pass. */
void node_end_views(node *here, subgroup readers);

#endif
