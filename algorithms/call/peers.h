/* Rank arithmetic for the builders: groups of ranks, trees over a group, and folding a group to a
 * size that suits pairwise exchanges. All types are plain values, and each describes the structure
 * as one rank, "me", sees it. */
#ifndef ALGORITHMS_CALL_PEERS_H
#define ALGORITHMS_CALL_PEERS_H

#include "support/basics.h"

enum { NOBODY = -1 };

/* An ordered set of a team's ranks. Algorithms count its members from 0. */
typedef struct group {
    int size, me;
    int pairs;                 /* in a fold's core: the first `pairs` members each stand for two */
    bool mirrored;             /* members are in bit-reversed order */
    const int *starts, *ranks; /* if set, member i is ranks[starts[i]] */
    int replaced, stand_in;    /* if not NOBODY, member `replaced` is the rank `stand_in` */
} group;

group group_of_team(int size, int me);
/* Renumbers a group, whose size must be a power of two, in bit-reversed order. Members half the
 * group apart are then neighbouring ranks, so recursive halving sends its longest messages the
 * shortest way. */
group group_mirrored(group all);
int mirror_index(int size, int index);
/* Returns a member's rank in the team. The index is taken modulo the group's size. */
int member(group all, int index);
/* Returns the index modulo the group's size, also for a negative index. */
int wrap(group all, int index);

/* This member's place in a k-nomial tree. Counted from the root, every subtree is a range of
 * consecutive members. */
typedef struct tree {
    group group;
    int radix;
    int parent; /* a rank, or NOBODY */
    int reach;  /* the members in my subtree, me included */
    int children;
} tree;

typedef struct branch {
    int rank;
    /* the child's subtree starts `distance` after me, and has `reach` members */
    int distance, reach;
} branch;

tree tree_of(group all, int root, int radix);
/* Returns a child by distance: index 0 is the nearest. */
branch tree_child(const tree *mine, int index);
/* Returns a child in the order to send in: place 0 has the largest subtree. */
branch tree_child_by_size(const tree *mine, int place);

/* Exchange algorithms need a group whose size is a power of the radix, times one smaller factor for
 * their last round. A *fold* divides the group into *runs* of one or two consecutive members. Each
 * run is represented by its *head*, and the heads form a *core* of such a size. This keeps rank
 * order. */
typedef struct fold {
    group all, core;  /* core.me is my run's index, whether or not I am its head */
    int first, count; /* my run, as members of all */
    int head;         /* the member of my run that is in the core */
} fold;

/* Folds a group. `root`, unless it is NOBODY, becomes the head of its run. */
fold fold_of(group all, int radix, int root);
/* fold_first returns the first member of the run that a member of the core stands for. fold_run_of
 * returns the run that a member belongs to. */
int fold_first(const fold *folded, int core_index);
int fold_run_of(const fold *folded, int index);

/* The least n with radix^n >= size. */
int rounds_to_reach(int size, int radix);
/* Returns the size of a fold's core. With radix 2, that is the greatest power of two up to
 * `size`. */
int core_within(int size, int radix);

#endif
