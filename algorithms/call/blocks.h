/* Memory cut into blocks, one for each member of a group. Blocks in SPACE_NONE only give sizes. */
#ifndef ALGORITHMS_CALL_BLOCKS_H
#define ALGORITHMS_CALL_BLOCKS_H

#include "algorithms/call/collective.h"
#include "algorithms/plan/builder.h"

typedef struct blocks {
    place base;
    int count;
    /* The sizes are those of a list of `lap` blocks, read from `first` on and going round. That
     * list is given by its running sums, or else has `size` each and a `grain` more in the first
     * `longer`. */
    int first, lap, longer;
    size_t size, grain;
    const size_t *sums;
    /* The blocks follow each other, unless one of these is set. */
    size_t stride;
    const ptrdiff_t *offsets;
} blocks;

blocks blocks_regular(place base, int count, size_t size);
/* A vector in nearly equal parts of whole elements. */
blocks blocks_even(span vector, int count, size_t element);
blocks blocks_of_extents(builder *plan, place base, const extent *extents, int count);
/* Block i lies between sums[i] and sums[i + 1], and sums[0] is 0. The array is not copied. */
blocks blocks_of_sums(place base, const size_t *sums, int count);

span block(const blocks *all, int index);
/* Of blocks that follow each other: several as one span. */
span blocks_range(const blocks *all, int first, int count);
size_t blocks_total(const blocks *all);
size_t blocks_longest(const blocks *all);
bool blocks_are_regular(const blocks *all);

/* The same sizes, following each other from another place on. */
blocks blocks_at(const blocks *shape, place base);
/* Room in scratch for `count` blocks from `first` on, going round. They follow each other. */
blocks blocks_scratch(builder *plan, const blocks *shape, int first, int count);
/* As blocks_scratch, but the blocks themselves where they already lie that way. */
blocks blocks_window(builder *plan, const blocks *all, int first, int count);
/* The same stretch of each block. */
blocks blocks_column(builder *plan, const blocks *all, size_t offset, size_t width);

/* Copy a window's blocks from, or to, those that it stands for. */
void window_fill(builder *plan, const blocks *window, const blocks *all, int first);
void window_drain(builder *plan, const blocks *window, const blocks *all, int first);

#endif
