#include "mpi/datatypes/user_op.h"

#include "mpi/datatypes/packing.h"
#include "mpi/host/errors.h"

#include <limits.h>
#include <stdlib.h>

#define ALWAYS_WHOLE_BYTES (8 * KIB)
/* A longer vector that must stay whole fits no slot, and would need several copies of itself. */
#define LONGEST_WHOLE_VECTOR MIB

static int combine_batch(const user_op *op, const char *left, char *right, size_t count)
{
    const datatype *type = &op->type;
    if (!op->memory)
        return PMPI_Reduce_local(left, right, (int)count, type->handle, op->handle);
    elements_unpack(left, op->left, count, type);
    elements_unpack(right, op->right, count, type);
    int error = PMPI_Reduce_local(op->left, op->right, (int)count, type->handle, op->handle);
    elements_pack(op->right, count, type, right);
    return error;
}

static void combine(const void *left, void *right, size_t count, void *context)
{
    user_op *op = context;
    count = count * op->reduction.element / larger(op->type.bytes, 1);
    for (size_t done = 0; done < count && !op->error; done += op->batch) {
        size_t offset = done * op->type.bytes;
        op->error = combine_batch(op, (const char *)left + offset, (char *)right + offset,
                                  smaller(op->batch, count - done));
    }
}

static int make_layouts(user_op *op, size_t count, size_t together)
{
    MPI_Count first, span;
    PMPI_Type_get_true_extent_x(op->type.handle, &first, &span);
    size_t stride = (size_t)labs(op->type.extent);
    /* Elements that interleave, like a matrix's columns, are only sure not to overlap as far as
     * the user's own vector goes. */
    op->batch =
        larger(together, round_down(smaller(count, 64 * KIB / larger(stride, 1)), together));
    size_t others = (op->batch - 1) * stride;
    ptrdiff_t lowest = first - (op->type.extent < 0 ? (ptrdiff_t)others : 0);
    /* The user's function expects its struct aligned, wherever the first field lies. */
    ptrdiff_t start = lowest & -(ptrdiff_t)CACHE_LINE;
    size_t bytes = round_up((size_t)(lowest - start) + (size_t)span + others + stride, CACHE_LINE);
    /* A function may also copy whole structs, from offset 0 on. */
    size_t lead = round_up(smaller(stride, KIB), CACHE_LINE);
    if (!(op->memory = aligned_alloc(CACHE_LINE, 2 * (lead + bytes))))
        return no_memory();
    op->left = address_at(op->memory + lead, -start);
    op->right = address_at(op->left, (ptrdiff_t)(lead + bytes));
    return MPI_SUCCESS;
}

/* Returns the number of elements that must stay together when the vector is cut. MPI lets a library
 * cut between any two elements, but programs rely on their library's habits: they pass records as
 * bytes or as a few numbers, and some ignore the length. The result divides `block`, since the
 * collective itself cuts there. */
static size_t elements_kept_together(const datatype *type, bool commutative, size_t block)
{
    /* This is the least common multiple of the record lengths 1 to 16. */
    enum { SHORT_RECORDS = 720720 };
    if (!commutative || type->bytes == 1 || block * type->bytes <= ALWAYS_WHOLE_BYTES)
        return larger(block, 1);
    return type->element ? greatest_common_divisor(block, SHORT_RECORDS) : 1;
}

int user_op_open(user_op *op, MPI_Op handle, const datatype *type, size_t count, size_t block)
{
    int commutative;
    if (PMPI_Op_commutative(handle, &commutative) != MPI_SUCCESS)
        return fail(MPI_ERR_OP, "a reduction was given an operation that is not valid");
    size_t together = elements_kept_together(type, commutative, block),
           bytes = larger(together * type->bytes, 1);
    if (together > 1 && bytes > LONGEST_WHOLE_VECTOR)
        return FOR_HOST;
    /* The algorithms that need a commutative operation are those that split the vector into parts.
     * So an operation on a long vector that must stay whole is declared not to commute. */
    bool has_parts = together < block || bytes <= ALWAYS_WHOLE_BYTES || together == 1;
    *op = (user_op){.reduction = {.function = combine,
                                  .context = op,
                                  .element = bytes,
                                  .commutative = commutative && has_parts},
                    .handle = handle,
                    .type = *type,
                    .batch = round_down(INT_MAX, together)};
    /* Packed bytes are aligned as the user's function expects only if they start at offset 0. */
    return (type->dense && !type->start) || !count ? MPI_SUCCESS
                                                   : make_layouts(op, count, together);
}

int user_op_close(user_op *op)
{
    free(op->memory);
    return op->error;
}
