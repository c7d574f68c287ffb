#include "mpi/cases/spelling.h"

#include "mpi/cases/gpu.h"

#include <stdlib.h>
#include <string.h>

const spelling spellings[SPELLINGS] = {
    {1, {0}, 0, 1},      /* plain */
    {1, {0}, 0, 2},      /* resized */
    {1, {0}, 0, -1},     /* running backwards */
    {2, {0, 1}, 0, 2},   /* dense */
    {2, {1, 0}, 0, 2},   /* no holes, but out of order */
    {2, {0, 3}, 0, 4},   /* strided */
    {2, {-2, 0}, -2, 3}, /* a negative lower bound */
    {2, {1, 2}, 1, 2},   /* dense, but shifted */
};

spelt_buffer buffer_make(size_t reach)
{
    size_t length = 2 * reach + 16;
    spelt_buffer buffer = {gpu_allocate(length, sizeof(int)), allocate(length, sizeof(int)), length,
                           length / 2};
    for (size_t i = 0; i < length; i++)
        buffer.memory[i] = buffer.expected[i] = HOLE;
    return buffer;
}

size_t buffer_index(const spelt_buffer *buffer, const spelling *spelt, int start, int i)
{
    int place = start + i / spelt->ints * spelt->extent + spelt->places[i % spelt->ints];
    return buffer->origin + (size_t)place;
}

void buffer_verify(spelt_buffer *buffer)
{
    CHECK(memcmp(buffer->memory, buffer->expected, buffer->length * sizeof(int)) == 0);
    gpu_free(buffer->memory);
    free(buffer->expected);
}

MPI_Datatype spelling_type(const spelling *spelt, const void *base)
{
    if (spelt == spellings && !base)
        return MPI_INT;
    const MPI_Aint unit = sizeof(int), origin = (MPI_Aint)base;
    MPI_Aint places[] = {origin + spelt->places[0] * unit, origin + spelt->places[1] * unit};
    MPI_Datatype ints, type;
    MPI_Type_create_hindexed_block(spelt->ints, 1, places, MPI_INT, &ints);
    MPI_Type_create_resized(ints, origin + spelt->lower * unit, spelt->extent * unit, &type);
    MPI_Type_free(&ints);
    MPI_Type_commit(&type);
    return type;
}

void spelling_type_free(MPI_Datatype *type)
{
    if (*type != MPI_INT && *type != MPI_SHORT_INT && *type != MPI_DATATYPE_NULL)
        MPI_Type_free(type);
}
