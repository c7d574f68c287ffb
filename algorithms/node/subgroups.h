/* The tree over a node's ranks. Ranks that share a cache form a subgroup, the leaders of those in
 * one package the next, and so on; no subgroup is larger than a limit. */
#ifndef ALGORITHMS_NODE_SUBGROUPS_H
#define ALGORITHMS_NODE_SUBGROUPS_H

#include "algorithms/builder.h"
#include "topology/layout.h"

/* Members are counted as in the list that subgroups_of was given. */
typedef struct subgroup {
    const int *members;
    int count, leader;
} subgroup;

typedef struct subgroups {
    subgroup *mine; /* the innermost first. I lead all but the last, and that too if I am the first
                       leader */
    int count;
    bool flat;              /* one subgroup holds everybody */
    subgroup inner_leaders; /* the leaders of all innermost subgroups */
} subgroups;

/* The first leader leads each subgroup that it is in. With keep_order, each subgroup covers
 * consecutive members. */
subgroups subgroups_of(builder *plan, const layout *team, const int *ranks, int size, int me,
                       int first_leader, bool keep_order);

#endif
