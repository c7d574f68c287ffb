/* Programs that would notice if libcoll made communicators of the host's, or called the host while
 * it makes one. */
#include "mpi/cases/cases.h"

#include <stdio.h>

/* Open MPI's copies get out of step if it is polled while they are being posted. */
CASE(bursts_of_idups)
{
    enum { COPIES = 10 };
    for (int round = 0; round < 8; round++) {
        MPI_Comm copies[COPIES];
        MPI_Request requests[COPIES];
        for (int i = 0; i < COPIES; i++)
            MPI_Comm_idup(MPI_COMM_WORLD, &copies[i], &requests[i]);
        MPI_Waitall(COPIES, requests, no_statuses);
        for (int i = 0; i < COPIES; i++) {
            check_sum(copies[i], i);
            MPI_Comm_free(&copies[i]);
        }
    }
}

/* For MPICH, which has about 2,000 communicators for a process. */
CASE(prints_how_many_communicators_it_can_make)
{
    enum { MOST = 20000 };
    static MPI_Comm copies[MOST];
    int made = 0;
    check_sum(MPI_COMM_WORLD, 0);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    while (made < MOST && MPI_Comm_dup(MPI_COMM_WORLD, &copies[made]) == MPI_SUCCESS)
        check_sum(copies[made++], 1);
    CHECK(made < MOST);
    if (rank == 0)
        printf("made %d\n", made);
    while (made)
        MPI_Comm_free(&copies[--made]);
}

/* Open MPI 5 says that such a graph is a grid too, and may crash when it frees the graph. */
CASE(a_graph_is_made_from_a_grid)
{
    int below, above, got = -1;
    MPI_Comm grid, graph;
    MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &(int){true}, false, &grid);
    MPI_Cart_shift(grid, 0, 1, &below, &above);
    MPI_Dist_graph_create_adjacent(grid, 1, &below, &(int){1}, 1, &above, &(int){1}, MPI_INFO_NULL,
                                   false, &graph);
    MPI_Neighbor_allgather(&rank, 1, MPI_INT, &got, 1, MPI_INT, graph);
    CHECK(got == below);
}
