/* Reductions by exchanges among a power of the radix, with the other members folded in and out. */
#ifndef ALGORITHMS_PATTERNS_EXCHANGE_H
#define ALGORITHMS_PATTERNS_EXCHANGE_H

#include "algorithms/call/algorithm.h"
#include "algorithms/call/sums.h"

static inline bool in_core(const fold *folded)
{
    return folded->head == folded->all.me;
}

/* The partial sums of the runs behind the core's members from `first` to `end` - 1. */
sums fold_sums(const fold *folded, const sum_tree *tree, int first, int end, span data);
/* Each run reduces its inputs at its head. Returns the head's partial sums. A single new one lies
 * in `sum`. */
sums fold_in(builder *plan, const fold *folded, sums input, span sum);
/* Each head hands the result to its run. */
void fold_out(builder *plan, const fold *folded, span result);
/* What folding in, or out, costs for a vector of so many bytes. */
cost fold_cost(int ranks, int radix, double bytes);

/* Recursive halving among a core of a power of two, over growing distances. It leaves each member
 * the block of `work` that has its index in the mirrored core, fully reduced. The blocks follow
 * each other, and `work` may be where `mine` lies. */
void reduce_scatter_by_halving(builder *plan, const fold *folded, sums mine, const blocks *work);
/* Of halving, or doubling, a vector of so many bytes, without the folding. */
cost halving_cost(int ranks, double bytes);

/* Where to receive an operand that is reduced with `other` into `result`: the result itself if it
 * is free, which keeps the cache warm, or else the spare. */
span landing(span result, span other, span spare);

#endif
