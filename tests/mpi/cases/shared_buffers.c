/* Buffers that a node's other ranks can reach. */
#include "harness/mappings.h"
#include "mpi/cases/cases.h"

#define WORLD MPI_COMM_WORLD

/* After other cases, or by itself. */
CASE(a_peers_heap_has_been_read)
{
    void *own = allocate(MIB, 1);
    CHECK(heap_at(own, 0) && heap_at(NULL, heap_at(own, 0)));
    free(own);
}

/* The odd ranks have private buffers. */
CASE(memory_from_mpi_is_shared)
{
    enum { COUNT = 50000 };
    double *in = NULL, *out = allocate(COUNT, sizeof *out);
    if (rank % 2)
        in = allocate(COUNT, sizeof *in);
    else
        MPI_Alloc_mem(COUNT * sizeof *in, MPI_INFO_NULL, &in);
    for (int step = 0; step < 3; step++) {
        for (int i = 0; i < COUNT; i++)
            in[i] = rank + step + i;
        MPI_Allreduce(in, out, COUNT, MPI_DOUBLE, MPI_SUM, WORLD);
        for (int i = 0; i < COUNT; i++)
            CHECK(out[i] == triangle(size - 1) + size * (step + i));
    }
    CHECK((heap_at(in, 0) != 0) == (rank % 2 == 0));
    CHECK(rank % 2 == 0 || heap_at(NULL, 0));
    if (rank % 2)
        free(in);
    else
        MPI_Free_mem(in);
    free(out);
}

CASE(short_memory_and_memory_with_hints_are_the_hosts)
{
    void *memory[2];
    MPI_Info hints;
    MPI_Info_create(&hints);
    MPI_Alloc_mem(MIB, hints, &memory[0]);
    MPI_Alloc_mem(100, MPI_INFO_NULL, &memory[1]);
    for (int i = 0; i < 2; i++)
        CHECK(!heap_at(memory[i], 0) && MPI_Free_mem(memory[i]) == MPI_SUCCESS);
    MPI_Info_free(&hints);
}

/* The block is so long that its pages go back to the system. A registration that outlived them
 * would send the old ones. For two ranks. */
CASE(a_long_block_is_freed_and_taken_again)
{
    enum { SENT = 1 << 20 };
    for (char round = 1; round < 4; round++) {
        char *block = allocate(100, MIB);
        CHECK(heap_at(block, 0));
        memset(block, rank == 0 ? round : 0, 2 * (size_t)SENT);
        MPI_Bcast(block, SENT, MPI_BYTE, 0, WORLD);
        PMPI_Bcast(block + SENT, SENT, MPI_BYTE, 0, WORLD);
        for (size_t i = 0; i < 2 * (size_t)SENT; i += 509)
            CHECK(block[i] == round);
        free(block);
    }
}
