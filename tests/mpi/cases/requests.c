/* What the standard says of requests, for libcoll's own. The random test mixes them with the
 * host's. */
#include "mpi/cases/cases.h"

/* Rank 0's request cannot end before it lets rank 1 start. */
CASE(unfinished_requests_are_left_alone)
{
    int token = 0, flag = 1, found = 0, indices[2];
    MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Status statuses[2];
    if (rank == 1)
        MPI_Recv(&token, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Ibarrier(MPI_COMM_WORLD, &requests[1]);
    if (rank == 0) {
        MPI_Test(&requests[1], &flag, statuses);
        CHECK(!flag);
        MPI_Request_get_status(requests[1], &flag, statuses);
        CHECK(!flag);
        MPI_Testany(2, requests, &found, &flag, statuses);
        CHECK(!flag && found == MPI_UNDEFINED);
        MPI_Testsome(2, requests, &found, indices, statuses);
        CHECK(found == 0);
        MPI_Isend(&token, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Testall(2, requests, &flag, statuses);
        CHECK(!flag && requests[0] != MPI_REQUEST_NULL);
        MPI_Waitany(2, requests, &found, statuses);
        CHECK(found == 0 && requests[0] == MPI_REQUEST_NULL && requests[1] != MPI_REQUEST_NULL);
        MPI_Send(&token, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    }
    MPI_Waitsome(2, requests, &found, indices, statuses);
    CHECK(found == 1 && indices[0] == 1 && requests[1] == MPI_REQUEST_NULL);
    MPI_Test_cancelled(statuses, &flag);
    CHECK(!flag);
    MPI_Waitsome(2, requests, &found, indices, statuses);
    CHECK(found == MPI_UNDEFINED);
}

CASE(persistent_requests_start_in_any_order)
{
    int sum = 0, mine = 0, from_left = 0, data[3] = {0}, found;
    MPI_Datatype strided;
    MPI_Type_vector(2, 1, 2, MPI_INT, &strided);
    MPI_Type_commit(&strided);
    MPI_Request requests[4];
    MPI_Status statuses[4];
    MPI_Comm world = MPI_COMM_WORLD;
    PERSISTENT(Allreduce)
    (&mine, &sum, 1, MPI_INT, MPI_SUM, world, MPI_INFO_NULL, &requests[rank % 2]);
    PERSISTENT(Bcast)(data, 1, strided, 0, world, MPI_INFO_NULL, &requests[1 - rank % 2]);
    MPI_Type_free(&strided);
    MPI_Recv_init(&from_left, 1, MPI_INT, (rank + size - 1) % size, 4, world, &requests[2]);
    MPI_Send_init(&mine, 1, MPI_INT, (rank + 1) % size, 4, world, &requests[3]);
    for (int round = 0; round < 5; round++) {
        MPI_Waitany(4, requests, &found, statuses);
        CHECK(found == MPI_UNDEFINED);
        mine = rank + 1 + round;
        data[0] = data[2] = rank == 0 ? round : -1;
        MPI_Startall(4, requests);
        MPI_Waitall(4, requests, statuses);
        CHECK(sum == triangle(size) + size * round && data[0] == round && data[2] == round);
        CHECK(statuses[2].MPI_TAG == 4 && from_left == statuses[2].MPI_SOURCE + 1 + round);
    }
    for (int i = 0; i < 4; i++) {
        MPI_Request_free(&requests[i]);
        CHECK(requests[i] == MPI_REQUEST_NULL);
    }
}

CASE(hundreds_of_requests_at_once)
{
    enum { COUNT = 300 };
    static int values[COUNT];
    static MPI_Request requests[COUNT];
    for (int i = 0; i < COUNT; i++) {
        values[i] = rank + 1 + i;
        MPI_Iallreduce(MPI_IN_PLACE, &values[i], 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &requests[i]);
    }
    for (int i = COUNT - 1; i >= 0; i--) {
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
        CHECK(values[i] == triangle(size) + size * i && requests[i] == MPI_REQUEST_NULL);
    }
}

CASE(freed_request_still_serves_the_others)
{
    static int value;
    MPI_Request request;
    value = rank + 1;
    MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
    if (rank == 0)
        MPI_Request_free(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(rank == 0 || value == triangle(size));
}

/* A program that restarts a collective until a message says stop must get to see that message. */
CASE(first_complete_request_is_taken)
{
    for (int collective = 0; collective < 2; collective++) {
        int found, complete = false;
        MPI_Request requests[2];
        MPI_Irecv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[1 - collective]);
        MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF);
        MPI_Ibarrier(MPI_COMM_SELF, &requests[collective]);
        for (int i = 0; i < 2; i += complete)
            MPI_Request_get_status(requests[i], &complete, MPI_STATUS_IGNORE);
        for (int i = 0; i < 2; i++) {
            MPI_Waitany(2, requests, &found, MPI_STATUS_IGNORE);
            CHECK(found == i && requests[i] == MPI_REQUEST_NULL);
        }
    }
}
