/* Communicators whose teams come from their parent's reservations. */
#include "harness/random.h"
#include "mpi/cases/cases.h"

#include <unistd.h>

/* The kind is the same on all ranks. Some splits leave a rank out, or alone. */
static MPI_Comm make(MPI_Comm parent, int kind)
{
    MPI_Comm made;
    int own, members, yes = 1;
    MPI_Comm_rank(parent, &own);
    MPI_Comm_size(parent, &members);
    if (kind == 0)
        MPI_Comm_dup(parent, &made);
    else if (kind == 1)
        MPI_Comm_split(parent, own % 2, -own, &made);
    else if (kind == 2)
        MPI_Comm_split(parent, own ? 0 : MPI_UNDEFINED, own, &made);
    else
        MPI_Cart_create(parent, 1, &(int){more(1, members - 1)}, &yes, 0, &made);
    return made;
}

CASE(communicators_are_freed_in_each_ranks_own_order)
{
    enum { LIVE = 12, KINDS = 4 };
    uint64_t common = 1, own = 2 + (uint64_t)rank;
    for (int round = 0; round < 8; round++) {
        MPI_Comm comms[LIVE];
        for (int i = 0; i < LIVE; i++) {
            int kind = random_below(&common, KINDS);
            MPI_Comm parent = i % 3 ? comms[i - 1] : MPI_COMM_WORLD;
            comms[i] = parent == MPI_COMM_NULL ? parent : make(parent, kind);
        }
        for (int i = 0; i < LIVE; i++)
            if (comms[i] != MPI_COMM_NULL)
                check_sum(comms[i], i);
        for (int i = 0, first = random_below(&own, LIVE); i < LIVE; i++)
            if (comms[(first + i) % LIVE] != MPI_COMM_NULL)
                MPI_Comm_free(&comms[(first + i) % LIVE]);
    }
}

static int split_while_copied(MPI_Comm comm, int key, void *context, void *value, void *copy,
                              int *copied)
{
    (void)key, (void)context, (void)value, (void)copy;
    check_sum(comm, 1);
    MPI_Comm part = make(comm, 1);
    check_sum(part, 2);
    *copied = 0;
    return MPI_Comm_free(&part);
}

CASE(a_constructor_runs_inside_another)
{
    int key;
    MPI_Comm parent = make(MPI_COMM_WORLD, 0);
    MPI_Comm_create_keyval(split_while_copied, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    MPI_Comm_set_attr(parent, key, NULL);
    for (int i = 0; i < 6; i++) {
        MPI_Comm copy = make(parent, 0);
        check_sum(copy, 3);
        MPI_Comm_free(&copy);
    }
    MPI_Comm_free(&parent);
    MPI_Comm_free_keyval(&key);
}

CASE(a_constructor_fails_in_the_host)
{
    for (int goes_on = 0; goes_on < 2; goes_on++) {
        MPI_Comm parent = make(MPI_COMM_WORLD, 0), made;
        MPI_Comm_set_errhandler(parent, MPI_ERRORS_RETURN);
        CHECK(MPI_Cart_create(parent, 1, &(int){size + 1}, &goes_on, 0, &made) != MPI_SUCCESS);
        if (goes_on) {
            made = make(parent, 0);
            check_sum(made, 1);
            MPI_Comm_free(&made);
        }
        MPI_Comm_free(&parent);
    }
}

/* The root's messages and signals are there before the others have made the request. */
CASE(a_root_runs_ahead_through_persistent_requests)
{
    for (int i = 0; i < 100; i++) {
        int value = rank ? -1 : i;
        MPI_Request request;
        if (rank && i % 25 == 1)
            usleep(2000);
        PERSISTENT(Bcast)(&value, 1, MPI_INT, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Request_free(&request);
        CHECK(value == i);
    }
}

/* Only the last rank finds the bcast wrong. The others make the part without hearing from it. */
CASE(a_part_of_a_communicator_that_is_broken_on_one_rank_fails_on_all)
{
    int data[2] = {0};
    bool last = rank == size - 1;
    MPI_Comm parent = make(MPI_COMM_WORLD, 0), part = make(parent, 0);
    MPI_Comm_free(&part);
    MPI_Comm_set_errhandler(parent, MPI_ERRORS_RETURN);
    CHECK((MPI_Bcast(data, 2 - last, MPI_INT, 0, parent) != MPI_SUCCESS) == last);
    CHECK((MPI_Comm_split(parent, 0, -rank, &part) != MPI_SUCCESS) == last);
    int error = MPI_Barrier(part);
    MPI_Error_class(error, &error);
    CHECK(error == MPI_ERR_NOT_SAME);
    MPI_Comm_free(&part);
    MPI_Comm_free(&parent);
    check_sum(MPI_COMM_WORLD, 0);
}

/* More than a batch of reservations, begun before any is complete, and some never used. */
CASE(many_idups_at_once)
{
    enum { COPIES = 9 };
    MPI_Comm parent, copies[COPIES];
    MPI_Request requests[COPIES];
    int sums[COPIES];
    MPI_Comm_dup(MPI_COMM_WORLD, &parent);
    if (rank > 0)
        await_go(0);
    for (int i = 0; i < COPIES; i++)
        MPI_Comm_idup(parent, &copies[i], &requests[i]);
    for (int other = 1; rank == 0 && other < size; other++)
        send_go(other);
    MPI_Waitall(COPIES, requests, no_statuses);
    MPI_Comm_free(&parent);
    MPI_Comm_free(&copies[COPIES - 1]);
    for (int turn = 0; turn < COPIES - 2; turn++) {
        int i = (turn + rank) % (COPIES - 2);
        sums[i] = rank + i;
        MPI_Iallreduce(MPI_IN_PLACE, &sums[i], 1, MPI_INT, MPI_SUM, copies[i], &requests[i]);
    }
    MPI_Waitall(COPIES, requests, no_statuses);
    for (int i = 0; i < COPIES - 2; i++) {
        CHECK(sums[i] == triangle(size - 1) + size * i);
        MPI_Comm_free(&copies[i]);
    }
}
