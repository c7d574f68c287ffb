/* Fixes the order of a reduction's additions, for the builders. Floating-point addition rounds, so
 * a sum's bits depend on its order. Builders therefore add along one balanced tree, ((0 + 1) + (2 +
 * 3)) + ..., which makes them interchangeable. A rank may hold the inputs of a range of leaves that
 * is not a whole subtree, such as leaves 3 to 5. It then keeps one *partial sum* for each of the
 * largest subtrees in the range, here 3 and 4 + 5. Partial sums merge when a rank holds both halves
 * of a subtree. */
#ifndef ALGORITHMS_CALL_SUMS_H
#define ALGORITHMS_CALL_SUMS_H

#include "algorithms/plan/builder.h"

/* What a call asks of the order of its additions. */
typedef enum sum_order {
    ANY_ORDER,       /* the operation does not round */
    PLACEMENT_ORDER, /* a tree over each cache's ranks, then each node's caches, then the nodes */
    RANK_ORDER       /* the tree over ranks, on any placement */
} sum_order;

/* Sums of up to this length are always in rank order, since the extra partial sums cost next to
 * nothing. */
#define LONGEST_SUM_IN_RANK_ORDER (2 * KIB)

/* The tree that a group's members add along. */
typedef struct sum_tree {
    int leaves;
    /* Member i holds the leaves from starts[i] to starts[i + 1] - 1. If `starts` is NULL, it holds
     * the one leaf offset + i. */
    const int *starts;
    int offset;
    /* The height of the addition that joins leaf i to the leaf before it. NULL in a balanced tree.
     */
    const uint8_t *heights;
    bool is_free; /* any consecutive leaves may be added */
} sum_tree;

/* A height above that of any balanced tree. */
enum { ABOVE_BALANCED = 32 };

/* The partial sums of a range of leaves, and where they lie. */
typedef struct sums {
    const sum_tree *tree;
    int first, end; /* the leaves from `first` to `end` - 1 */
    span data;      /* the first partial sum */
    size_t stride;  /* the bytes from one partial sum to the next */
} sums;

/* The partial sums of the members from `first` to `end` - 1, side by side from `data` on. */
sums sums_of_members(const sum_tree *tree, int first, int end, span data);
int sums_count(sums held);
/* Drops the first partial sum. */
sums sums_after_first(sums held);
/* The bytes that the partial sums take side by side. */
size_t sums_bytes(sums held);
/* Returns the same range of bytes of each partial sum. */
sums sums_part(sums held, size_t offset, size_t bytes);
/* Finds memory for `wanted`: a single sum keeps its place, while several get new scratch. */
sums sums_with_room(builder *plan, sums wanted);

/* Writes the steps that add up the parts, which must be consecutive and together cover the result's
 * leaves. A result that is a single sum may overwrite one of the parts. */
void sums_merge(builder *plan, sums result, const sums *parts, int count);
/* Like sums_merge, but chooses the result's place and returns it: `usual` if the parts make a
 * single sum, and new scratch otherwise. */
sums sums_merged(builder *plan, span usual, const sums *parts, int count);

/* These start a send or receive of all the partial sums as one message. A single sum is received
 * where `wanted` says, and several into new scratch. */
void sums_send(builder *plan, sums held, int rank);
sums sums_receive(builder *plan, sums wanted, int rank);

#endif
