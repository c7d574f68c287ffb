#include "mpi/host/large_count.h"

#include "support/basics.h"

#include <limits.h>

large_count large_count_of(size_t count, MPI_Datatype type)
{
    if (count <= INT_MAX)
        return (large_count){(int)count, type, false};
    enum { CHUNK = 1 << 30 };
    MPI_Aint lower, extent;
    PMPI_Type_get_extent(type, &lower, &extent);
    MPI_Datatype parts[] = {MPI_DATATYPE_NULL, type};
    PMPI_Type_contiguous(CHUNK, type, &parts[0]);
    int lengths[] = {(int)(count / CHUNK), (int)(count % CHUNK)};
    MPI_Aint places[] = {0, (MPI_Aint)round_down(count, CHUNK) * extent};
    large_count all = {.count = 1, .made = true};
    PMPI_Type_create_struct(2, lengths, places, parts, &all.type);
    PMPI_Type_commit(&all.type);
    PMPI_Type_free(&parts[0]);
    return all;
}

void large_count_free(large_count *elements)
{
    if (elements->made)
        PMPI_Type_free(&elements->type);
}
