#include "mpi/datatypes/user_op.h"

#include "mpi/datatypes/packing.h"
#include "mpi/host/errors.h"

#include <limits.h>
#include <stdlib.h>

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
    for (size_t done = 0; done < count && !op->error; done += op->batch) {
        size_t offset = done * op->type.bytes;
        op->error = combine_batch(op, (const char *)left + offset, (char *)right + offset,
                                  smaller(op->batch, count - done));
    }
}

static int make_layouts(user_op *op, size_t count)
{
    MPI_Count first, span;
    PMPI_Type_get_true_extent_x(op->type.handle, &first, &span);
    size_t stride = (size_t)labs(op->type.extent);
    /* Elements that interleave, like a matrix's columns, are only sure not to overlap as far as
     * the user's own vector goes. */
    op->batch = larger(1, smaller(count, 64 * KIB / larger(stride, 1)));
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

int user_op_open(user_op *op, MPI_Op handle, const datatype *type, size_t count)
{
    int commutative;
    if (PMPI_Op_commutative(handle, &commutative) != MPI_SUCCESS)
        return fail(MPI_ERR_OP, "a reduction was given an operation that is not valid");
    *op = (user_op){.reduction = {.function = combine,
                                  .context = op,
                                  .element = larger(type->bytes, 1),
                                  .commutative = commutative},
                    .handle = handle,
                    .type = *type,
                    .batch = INT_MAX};
    /* Packed bytes are aligned as the user's function expects only if they start at offset 0. */
    return (type->dense && !type->start) || !count ? MPI_SUCCESS : make_layouts(op, count);
}

int user_op_close(user_op *op)
{
    free(op->memory);
    return op->error;
}
