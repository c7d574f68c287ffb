/* Peer arithmetic: groups of ranks, trees over them, and folding a group to a power of the radix.
 */
#ifndef ALGORITHMS_PEERS_H
#define ALGORITHMS_PEERS_H

#include "support/basics.h"

enum { NOBODY = -1 };

/* An ordered set of a team's ranks. Algorithms count its members from 0. */
typedef struct group {
    int size, me;
    int run, longer_runs; /* of a folded group: each member stands for run, or run + 1, others */
    const int *starts, *ranks; /* if set, member i is ranks[starts[i]] */
    int replaced, stand_in;    /* member `replaced` is rank `stand_in` instead */
} group;

group group_of_team(int size, int me);
/* A member's rank in the team. The index may lie a lap before or after the group. */
int member(group all, int index);
/* An index brought back into the group. */
int wrap(group all, int index);

/* A k-nomial tree. Counted from the root, every subtree is a stretch of consecutive members. */
typedef struct tree {
    group group;
    int radix;
    int parent; /* a rank, or NOBODY */
    int reach;  /* the members in my subtree, me included */
    int children;
} tree;

typedef struct branch {
    int rank;
    int distance, reach; /* its subtree begins so far after me */
} branch;

tree tree_of(group all, int root, int radix);
/* The nearest child, with the smallest subtree, is first. */
branch tree_child(const tree *mine, int index);

/* Exchanges need a power of the radix. So runs of consecutive members each send one head to a core
 * of that size, which keeps rank order. */
typedef struct fold {
    group all, core;  /* core.me is my run's place, whether or not I head it */
    int first, count; /* my run, as members of all */
    int head;         /* the member of my run that is in the core */
} fold;

/* The root, unless NOBODY, heads its run. */
fold fold_of(group all, int radix, int root);
/* The first member of the run behind a member of the core. */
int fold_first(const fold *folded, int core_index);
int fold_run_of(const fold *folded, int index);

/* The least n with radix^n >= size. */
int rounds_to_reach(int size, int radix);
/* The greatest power of the radix that is at most size. */
int power_within(int size, int radix);

#endif
