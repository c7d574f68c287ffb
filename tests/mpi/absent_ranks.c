/* A job of up to 5 ranks, in which some ranks start through PMPI_Init, and so without libcoll. The
 * argument has a bit for each of them. Every rank first receives from any source with any tag, so a
 * message or a collective of libcoll's that reached it would spoil the result. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Over TCP, MPICH alone can hang in its finalize unless the program ends like this. */
static void line_up(void)
{
    int ones[] = {1, 1, 1, 1, 1}, places[] = {0, 1, 2, 3, 4}, in[5];
    MPI_Alltoallv(ones, ones, places, MPI_INT, in, ones, places, MPI_INT, MPI_COMM_WORLD);
    sleep(1);
}

int main(int argc, char **argv)
{
    const char *launched_as = getenv("PMIX_RANK") ? getenv("PMIX_RANK") : getenv("PMI_RANK");
    if (argc > 1 && launched_as && strtol(argv[1], NULL, 0) >> strtol(launched_as, NULL, 10) & 1)
        PMPI_Init(&argc, &argv);
    else
        MPI_Init(&argc, &argv);
    int rank, size, received = 0, sum = 0, is_pending;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Request send;
    MPI_Isend(&(int){1000 + rank}, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD, &send);
    /* MPICH 5 can hang in a receive from any source. */
    MPI_Status first;
    MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &first);
    MPI_Recv(&received, 1, MPI_INT, first.MPI_SOURCE, first.MPI_TAG, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    MPI_Wait(&send, MPI_STATUS_IGNORE);
    MPI_Allreduce(&(int){rank + 1}, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &is_pending, MPI_STATUS_IGNORE);
    if (received != 1000 + (rank + size - 1) % size || sum != size * (size + 1) / 2 || is_pending)
        MPI_Abort(MPI_COMM_WORLD, 3);
    if (rank == 0)
        printf("passed on %d ranks\n", size);
    line_up();
    return MPI_Finalize();
}
