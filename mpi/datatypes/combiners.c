#include "mpi/datatypes/combiners.h"

static size_t count_at(const contents *made, size_t index)
{
    return (size_t)contents_number(made, index);
}

static type_loop moved(type_loop loop, ptrdiff_t offset)
{
    loop.offset += offset;
    return loop;
}

static void add_and_release(type_builder *builder, type_loop loop, ptrdiff_t offset)
{
    type_builder_add(builder, &loop, offset);
    type_loop_release(&loop);
}

/* Arguments: count, length, stride. The stride counts `unit` bytes. */
static type_loop vector(const contents *made, type_loop inner, ptrdiff_t extent, ptrdiff_t unit)
{
    return type_loop_repeat(type_loop_repeat(inner, count_at(made, 1), extent), count_at(made, 0),
                            contents_number(made, 2) * unit);
}

/* Arguments: count, the lengths (or one for all), the displacements in units of `unit` bytes. */
static type_loop indexed(const contents *made, type_loop inner, ptrdiff_t extent, ptrdiff_t unit,
                         bool one_length)
{
    size_t count = count_at(made, 0), places = 1 + (one_length ? 1 : count);
    size_t length = count_at(made, 1), regular = 1;
    ptrdiff_t first = contents_number(made, places);
    ptrdiff_t step = count > 1 ? contents_number(made, places + 1) - first : 0;
    while (regular < count && (one_length || count_at(made, 1 + regular) == length) &&
           contents_number(made, places + regular) == first + (ptrdiff_t)regular * step)
        regular++;
    if (regular == count)
        return moved(type_loop_repeat(type_loop_repeat(inner, length, extent), count, step * unit),
                     first * unit);

    type_builder blocks = {0};
    type_loop block = type_loop_repeat(type_loop_share(&inner), length, extent);
    bool dense = type_loop_is_run(&inner) && inner.block == (size_t)extent;
    for (size_t i = 0; i < count; i++) {
        if (!one_length && count_at(made, 1 + i) != length) {
            length = count_at(made, 1 + i);
            if (dense) {
                block = type_loop_of_run(inner.offset, length * inner.block);
            } else {
                type_loop_release(&block);
                block = type_loop_repeat(type_loop_share(&inner), length, extent);
            }
        }
        type_builder_add(&blocks, &block, contents_number(made, places + i) * unit);
    }
    type_loop_release(&block);
    type_loop_release(&inner);
    return type_builder_finish(&blocks);
}

/* The index of the array's `nth` dimension, counted from the one that varies fastest. */
static size_t dimension_at(size_t nth, size_t dimensions, MPI_Count order)
{
    return order == MPI_ORDER_C ? dimensions - 1 - nth : nth;
}

/* Arguments: dimensions, sizes, subsizes, starts, order. */
static type_loop subarray(const contents *made, type_loop inner, ptrdiff_t stride)
{
    size_t dimensions = count_at(made, 0);
    for (size_t nth = 0; nth < dimensions; nth++) {
        size_t at = 1 + dimension_at(nth, dimensions, contents_number(made, 1 + 3 * dimensions));
        inner = moved(type_loop_repeat(inner, count_at(made, at + dimensions), stride),
                      contents_number(made, at + 2 * dimensions) * stride);
        stride *= contents_number(made, at);
    }
    return inner;
}

/* One process's share of `size` elements that are dealt out in blocks of `length`. */
static type_loop cyclic(type_loop inner, ptrdiff_t stride, size_t size, size_t length,
                        size_t process, size_t processes)
{
    size_t first = smaller(process * length, size), period = processes * length;
    size_t whole = (size - first + period - length) / period, last = first + whole * period;
    type_builder share = {0};
    type_loop block = type_loop_repeat(type_loop_share(&inner), whole ? length : 0, stride);
    add_and_release(&share,
                    type_loop_repeat(block, whole, whole > 1 ? (ptrdiff_t)period * stride : 0),
                    (ptrdiff_t)first * stride);
    last = smaller(last, size);
    add_and_release(&share, type_loop_repeat(inner, size - last, stride), (ptrdiff_t)last * stride);
    return type_builder_finish(&share);
}

/* Arguments: processes, rank, dimensions, sizes, distributions, their block lengths, the grid of
 * processes, order. The grid is in C's order, whatever the array's is. */
static type_loop darray(const contents *made, type_loop inner, ptrdiff_t stride)
{
    size_t dimensions = count_at(made, 2), grid = 3 + 3 * dimensions;
    for (size_t nth = 0; nth < dimensions; nth++) {
        size_t at = dimension_at(nth, dimensions, contents_number(made, grid + dimensions));
        size_t size = count_at(made, 3 + at), processes = count_at(made, grid + at);
        size_t rank = count_at(made, 1);
        for (size_t later = at + 1; later < dimensions; later++)
            rank /= count_at(made, grid + later);
        MPI_Count distribution = contents_number(made, 3 + dimensions + at);
        MPI_Count asked = contents_number(made, 3 + 2 * dimensions + at);
        size_t length = distribution == MPI_DISTRIBUTE_NONE    ? size
                        : asked != MPI_DISTRIBUTE_DFLT_DARG    ? (size_t)asked
                        : distribution == MPI_DISTRIBUTE_BLOCK ? divide_up(size, processes)
                                                               : 1;
        inner = cyclic(inner, stride, size, length, rank % processes, processes);
        stride *= (ptrdiff_t)size;
    }
    return inner;
}

type_loop combiner_apply(const contents *made, type_loop inner, ptrdiff_t extent)
{
    switch (made->counts.combiner) {
    case MPI_COMBINER_CONTIGUOUS:
        return type_loop_repeat(inner, count_at(made, 0), extent);
    case MPI_COMBINER_VECTOR:
        return vector(made, inner, extent, extent);
    case MPI_COMBINER_HVECTOR:
        return vector(made, inner, extent, 1);
    case MPI_COMBINER_INDEXED:
        return indexed(made, inner, extent, extent, false);
    case MPI_COMBINER_HINDEXED:
        return indexed(made, inner, extent, 1, false);
    case MPI_COMBINER_INDEXED_BLOCK:
        return indexed(made, inner, extent, extent, true);
    case MPI_COMBINER_HINDEXED_BLOCK:
        return indexed(made, inner, extent, 1, true);
    case MPI_COMBINER_SUBARRAY:
        return subarray(made, inner, extent);
    case MPI_COMBINER_DARRAY:
        return darray(made, inner, extent);
    default: /* A dup or a resized type has its bytes where the inner one does. */
        return inner;
    }
}

/* Arguments: count, lengths, displacements. */
void struct_add_field(const contents *made, size_t field, type_loop inner, ptrdiff_t extent,
                      type_builder *fields)
{
    add_and_release(fields, type_loop_repeat(inner, struct_field_length(made, field), extent),
                    contents_number(made, 1 + count_at(made, 0) + field));
}
