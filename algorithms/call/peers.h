/* Peer arithmetic: groups of ranks, trees over them, and folding a group to a size that exchanges
 * suit. */
#ifndef ALGORITHMS_CALL_PEERS_H
#define ALGORITHMS_CALL_PEERS_H

#include "support/basics.h"

enum { NOBODY = -1 };

/* An ordered set of a team's ranks. Algorithms count its members from 0. */
typedef struct group {
    int size, me;
    int pairs;                 /* of a folded group: so many of the first members stand for two */
    bool mirrored;             /* members are in the order of their reversed bits */
    const int *starts, *ranks; /* if set, member i is ranks[starts[i]] */
    int replaced, stand_in;    /* member `replaced` is rank `stand_in` instead */
} group;

group group_of_team(int size, int me);
/* The members of a group whose size is a power of two, so that those half of it apart are
 * neighbours. Halving then sends its longest messages the shortest way. */
group group_mirrored(group all);
int mirror_index(int size, int index);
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
/* The order to send in: the largest subtree is first. */
branch tree_child_by_size(const tree *mine, int place);

/* Exchanges need a power of the radix, times one smaller factor for their last round. So runs of
 * one or two consecutive members each send a head to a core of that size, which keeps rank order.
 */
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
/* The size of a fold's core. With a radix of 2 it is the greatest power that is at most size. */
int core_within(int size, int radix);

#endif
