#include "mpi/host/edge_order.h"

#include "mpi/host/library.h"

bool host_reverses_edges[COLLECTIVES];

void edge_order_learn(void)
{
    const int self[] = {0, 0}, ones[] = {1, 1}, sent[] = {0, 1};
    const MPI_Aint offsets[] = {0, sizeof(int)};
    const MPI_Datatype types[] = {MPI_INT, MPI_INT};
    int plain[2] = {0}, irregular[2] = {0}, typed[2] = {0};
    MPI_Comm lone = host_make_lone_communicator(), loop;
    PMPI_Dist_graph_create_adjacent(lone, 2, self, ones, 2, self, ones, MPI_INFO_NULL, false,
                                    &loop);
    PMPI_Neighbor_alltoall(sent, 1, MPI_INT, plain, 1, MPI_INT, loop);
    PMPI_Neighbor_alltoallv(sent, ones, sent, MPI_INT, irregular, ones, sent, MPI_INT, loop);
    PMPI_Neighbor_alltoallw(sent, ones, offsets, types, typed, ones, offsets, types, loop);
    PMPI_Comm_free(&loop);
    PMPI_Comm_free(&lone);
    host_reverses_edges[NEIGHBOR_ALLTOALL] = plain[0];
    host_reverses_edges[NEIGHBOR_ALLTOALLV] = irregular[0];
    host_reverses_edges[NEIGHBOR_ALLTOALLW] = typed[0];
}
