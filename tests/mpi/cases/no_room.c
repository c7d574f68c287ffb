/* More teams than a pool holds that cannot grow. */
#include "mpi/cases/cases.h"

CASE(more_persistent_requests_than_teams)
{
    enum { REQUESTS = 2000 };
    static MPI_Request requests[REQUESTS];
    static int sums[REQUESTS];
    forbid_longer_files();
    for (int i = 0; i < REQUESTS; i++)
        PERSISTENT(Allreduce)
    (MPI_IN_PLACE, &sums[i], 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[i]);
    for (int i = 0; i < REQUESTS; i++) {
        sums[i] = i;
        MPI_Start(&requests[i]);
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
        CHECK(sums[i] == i * size);
    }
    for (int i = 0; i < REQUESTS; i++)
        MPI_Request_free(&requests[i]);
}

CASE(more_communicators_than_teams)
{
    enum { COMMS = 1000, LONG = 20000 };
    static MPI_Comm comms[COMMS];
    static int sums[LONG];
    forbid_longer_files();
    for (int i = 0; i < COMMS; i++)
        MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);
    for (int i = 0; i < 8 * COMMS; i++) {
        int count = i % 800 == 0 ? LONG : 1;
        sums[count - 1] = i;
        MPI_Allreduce(MPI_IN_PLACE, sums, count, MPI_INT, MPI_MAX, comms[i / 8]);
        CHECK(sums[count - 1] == i);
    }
    for (int i = 0; i < COMMS; i++)
        MPI_Comm_free(&comms[i]);
}
