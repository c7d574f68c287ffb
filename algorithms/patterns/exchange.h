/* Building blocks for the reductions that use pairwise exchanges: recursive doubling and
 * Rabenseifner's. The exchanges run among the core of a fold (call/peers.h), and the other members
 * are folded in before and out afterwards. All members must call fold_in and fold_out. */
#ifndef ALGORITHMS_PATTERNS_EXCHANGE_H
#define ALGORITHMS_PATTERNS_EXCHANGE_H

#include "algorithms/call/algorithm.h"
#include "algorithms/call/sums.h"

static inline bool in_core(const fold *folded)
{
    return folded->head == folded->all.me;
}

/* Returns the partial sums of the runs that the core's members from `first` to `end` - 1 stand
 * for. */
sums fold_sums(const fold *folded, const sum_tree *tree, int first, int end, span data);
/* Reduces each run's inputs at its head, and returns the head's partial sums. If two inputs add up
 * to a single sum, it is written to `sum`. */
sums fold_in(builder *plan, const fold *folded, sums input, span sum);
/* Sends the result from each head to the rest of its run. */
void fold_out(builder *plan, const fold *folded, span result);
/* The cost of folding in, or of folding out, for a vector of `bytes`. */
cost fold_cost(int ranks, int radix, double bytes);

/* Recursive halving over growing distances, for the members of a core whose size is a power of two.
 * Each ends with one block of `work` fully reduced: the one at its index in the mirrored core. The
 * blocks must be contiguous, and `work` may lie where `mine` does. */
void reduce_scatter_by_halving(builder *plan, const fold *folded, sums mine, const blocks *work);
/* The cost of recursive halving, or doubling, for a vector of `bytes`, without the folding. */
cost halving_cost(int ranks, double bytes);

/* Returns where to receive an operand that will be reduced with `other` into `result`. That is
 * `result` itself, which keeps the cache warm, unless `other` lies there; then it is `spare`. */
span landing(span result, span other, span spare);

#endif
