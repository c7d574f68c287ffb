/* Lets one plan serve calls whose lengths change. Such a plan is built for a *bound*, an upper
 * limit, of each length, and for *numbered* blocks, whose made-up offsets encode their numbers. The
 * executor, or the verifier, looks up where a block really lies, and cuts each step that touches
 * the user's memory off at the block's real end. So the plan serves all lengths within the bounds,
 * and all displacements. Both ends of a block must use bounds with the same route, and a message
 * must have the user's memory at both ends or at neither. */
#ifndef ALGORITHMS_CALL_BOUNDS_H
#define ALGORITHMS_CALL_BOUNDS_H

#include "algorithms/call/collective.h"
#include "algorithms/plan/plan.h"

enum { BLOCK_NUMBER_SHIFT = 39 };
#define LONGEST_BLOCK (((size_t)1 << BLOCK_NUMBER_SHIFT) - 1)

/* Rounds a length up to the top of its *size class*. Lengths up to 8 are exact; then classes end at
 * multiples of 8 up to 64, and beyond that there are four for each power of two. */
static inline size_t size_class(size_t bytes)
{
    if (bytes <= 8)
        return bytes;
    size_t grain = (size_t)1 << more(3, 61 - __builtin_clzll(bytes - 1));
    return ((bytes - 1) | (grain - 1)) + 1;
}

static inline size_t power_of_two_from(size_t bytes)
{
    return bytes <= 1 ? bytes : (size_t)2 << (63 - __builtin_clzll(bytes - 1));
}

/* The size class of a call's vector or mean block. A mean is less informative, so irregular calls
 * get one class for each power of two. */
static inline size_t call_class(collective kind, size_t bytes)
{
    return collective_is_irregular(kind) ? power_of_two_from(bytes) : size_class(bytes);
}

/* Some programs broadcast a short text into a longer buffer. To support that, all bcasts up to this
 * length use one algorithm, and their receivers take the length from the root. */
#define LONGEST_SHORT_BCAST (4 * KIB)

static inline bool is_short_bcast(collective kind, size_t bytes)
{
    return kind == BCAST && bytes - 1 < LONGEST_SHORT_BCAST;
}

/* The lengths beyond which a block takes another route, in ascending order. */
typedef struct length_limits {
    size_t of[2];
} length_limits;

static inline size_t bound_within(const length_limits *limits, size_t bytes)
{
    if (bytes == 0)
        return 0;
    for (size_t i = 0; i < LENGTH(limits->of); i++)
        if (bytes <= limits->of[i])
            return limits->of[i];
    return smaller(size_class(bytes), LONGEST_BLOCK);
}

/* The bound of a block in a call that hides its sizes. A rank's block for itself is always a local
 * copy, so one bound covers all its lengths. */
static inline size_t hidden_bound(const length_limits *limits, size_t bytes, bool is_own)
{
    return is_own ? LONGEST_BLOCK : bound_within(limits, bytes);
}

/* The bound of the one block that a rank has in a gatherv or scatterv. A gatherv's sender takes a
 * slot as long as its bound, and small slots let it run further ahead. So it uses a tighter bound
 * than the root, with the same route. The root does not, since it would need a plan for each
 * combination of its senders' bounds. */
static inline size_t rooted_bound(collective kind, const length_limits *limits, size_t bytes,
                                  bool is_root)
{
    enum { LEAST_TIGHT_BOUND = 256 };
    size_t bound = hidden_bound(limits, bytes, is_root);
    bool takes_slot = kind == GATHERV && bound == limits->of[1] && bound < LONGEST_BLOCK;
    return takes_slot ? smaller(bound, larger(LEAST_TIGHT_BOUND, power_of_two_from(bytes))) : bound;
}

static inline extent numbered_block(int index, size_t bytes)
{
    return (extent){(ptrdiff_t)(index + 1) << BLOCK_NUMBER_SHIFT, bytes};
}

/* Returns the number of the block that a plan's offset lies in, or -1 on a side that has no
 * blocks. */
static inline int block_number_at(ptrdiff_t offset)
{
    return (int)(offset >> BLOCK_NUMBER_SHIFT) - 1;
}

/* Cuts a step's range off at the real end of its block. The result's offset is counted from the
 * block's start. */
static inline extent cut_to_block(ptrdiff_t offset, size_t bytes, size_t block_bytes)
{
    size_t within = smaller((size_t)offset & LONGEST_BLOCK, block_bytes);
    return (extent){(ptrdiff_t)within, smaller(bytes, block_bytes - within)};
}

/* The real length for one direction of a stamp. An edge has a block in one direction only, and the
 * bound 0 in the other. */
static inline size_t length_within(size_t bound, const extent *blocks, int index, size_t own_bytes)
{
    return bound ? smaller(bound, blocks ? blocks[index].bytes : own_bytes) : 0;
}

/* Returns the real lengths to put in, or expect of, a stamp whose step holds bounds. A side without
 * blocks has `own_bytes`. */
static inline stamp_lengths stamp_lengths_within(const step *stamping, const extent *sent,
                                                 const extent *received, size_t own_bytes)
{
    stamp_lengths bounds = stamp_lengths_of(stamping);
    bool writes = stamping->kind == STEP_STAMP;
    int index = stamping->with.owner;
    return (stamp_lengths){
        length_within(bounds.from_writer, writes ? sent : received, index, own_bytes),
        length_within(bounds.to_writer, writes ? received : sent, index, own_bytes)};
}

#endif
