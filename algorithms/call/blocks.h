/* Describes a buffer that is cut into *blocks*, one for each member of a group, so that builders
 * can treat regular and irregular calls alike. Blocks in SPACE_NONE have sizes but no memory. A
 * *window* is some consecutive blocks of such a buffer, wrapping around at its end, laid out
 * contiguously. Arrays that these functions allocate last until the plan is written. */
#ifndef ALGORITHMS_CALL_BLOCKS_H
#define ALGORITHMS_CALL_BLOCKS_H

#include "algorithms/call/collective.h"
#include "algorithms/plan/builder.h"

typedef struct blocks {
    place base;
    int count;
    /* The sizes come from a list of `lap` sizes, read from index `first` on and wrapping around.
     * `sums` has that list's prefix sums. If it is NULL, each size is `size`, plus `grain` for the
     * first `longer`. */
    int first, lap, longer;
    size_t size, grain;
    const size_t *sums;
    /* The blocks are contiguous, unless `stride` or `offsets` is set. */
    size_t stride;
    const ptrdiff_t *offsets;
} blocks;

blocks blocks_regular(place base, int count, size_t size);
/* Cuts a vector into nearly equal blocks of whole elements. */
blocks blocks_even(span vector, int count, size_t element);
blocks blocks_of_extents(builder *plan, place base, const extent *extents, int count);
/* Block i lies between sums[i] and sums[i + 1], and sums[0] is 0. The array is not copied. */
blocks blocks_of_sums(place base, const size_t *sums, int count);

span block(const blocks *all, int index);
/* Returns `count` blocks as one span. They must be contiguous. */
span blocks_range(const blocks *all, int first, int count);
size_t blocks_total(const blocks *all);
size_t blocks_longest(const blocks *all);
bool blocks_are_regular(const blocks *all);

/* Returns contiguous blocks of the same sizes as `shape`, starting at `base`. */
blocks blocks_at(const blocks *shape, place base);
/* Allocates a window in scratch for `count` blocks from `first` on. */
blocks blocks_scratch(builder *plan, const blocks *shape, int first, int count);
/* Like blocks_scratch, but returns the blocks themselves if they are already contiguous in
 * memory. */
blocks blocks_window(builder *plan, const blocks *all, int first, int count);
/* Returns the bytes from `offset` to `offset` + `width` of each block, as far as the block
 * reaches. */
blocks blocks_column(builder *plan, const blocks *all, size_t offset, size_t width);

/* window_fill copies the blocks of `all`, from `first` on, into the window. window_drain copies
 * them back. */
void window_fill(builder *plan, const blocks *window, const blocks *all, int first);
void window_drain(builder *plan, const blocks *window, const blocks *all, int first);

#endif
