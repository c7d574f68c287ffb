/* As libcoll's own tools: the layer is linked in, and a communicator's team is at hand. */
#include "mpi/linked.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    coll_team *team = mpi_team_of(MPI_COMM_WORLD);
    int one = 1, native = 0, served = 0, hosted = 0;
    MPI_Request request;
    if (!team || coll_allreduce(team, &one, &native, 1, COLL_INT32, COLL_SUM) != COLL_OK)
        return 1;
    MPI_Iallreduce(&one, &served, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    PMPI_Allreduce(&one, &hosted, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (coll_team_rank(team) == 0)
        printf("sums %d %d %d\n", native, served, hosted);
    return MPI_Finalize();
}
