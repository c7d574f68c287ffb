/* The tree over a node's ranks. Ranks that share a cache form a circle, the leaders of those in one
 * package the next, and so on; no circle is larger than a limit. */
#ifndef ALGORITHMS_NODE_CIRCLES_H
#define ALGORITHMS_NODE_CIRCLES_H

#include "algorithms/draft.h"
#include "topology/layout.h"

/* Members are counted as in the list that circles_of was given. */
typedef struct circle {
    const int *members;
    int count, leader;
} circle;

typedef struct circles {
    circle *mine; /* the innermost first. I lead all but the last, and that too if I am the head */
    int count;
    bool flat;            /* one circle holds everybody */
    circle inner_leaders; /* the leaders of all innermost circles */
} circles;

/* The head leads each circle that it is in. With keep_order, each circle covers consecutive
 * members. */
circles circles_of(draft *plan, const layout *team, const int *ranks, int size, int me, int head,
                   bool keep_order);

#endif
