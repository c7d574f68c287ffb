/* Reductions by exchanges among a power of the radix, with the other members folded in and out. */
#ifndef ALGORITHMS_PATTERNS_EXCHANGE_H
#define ALGORITHMS_PATTERNS_EXCHANGE_H

#include "algorithms/algorithm.h"

static inline bool in_core(const fold *folded)
{
    return folded->head == folded->all.me;
}

/* Each run reduces its inputs at its head. Returns where the head's result lies: `sum`, or `input`
 * for a run of one. */
span fold_in(builder *plan, const fold *folded, span input, span sum);
/* Each head hands the result to its run. */
void fold_out(builder *plan, const fold *folded, span result);
/* What folding in, or out, costs for a vector of so many bytes. */
cost fold_cost(int ranks, int radix, double bytes);

/* Recursive halving on a power of two: leaves this member's block of `work` fully reduced. The
 * blocks follow each other, and `work` may be the input. */
void reduce_scatter_by_halving(builder *plan, group core, const blocks *input, const blocks *work);
/* Of halving, or doubling, a vector of so many bytes, without the folding. */
cost halving_cost(int ranks, double bytes);

/* Where to receive an operand that is reduced with `other` into `result`: the result itself if it
 * is free, which keeps the cache warm, or else the spare. */
span landing(span result, span other, span spare);

#endif
