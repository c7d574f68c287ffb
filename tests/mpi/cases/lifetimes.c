/* Programs that have hung other libraries, or made them grow. */
#include "mpi/cases/cases.h"

#include <glob.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static size_t peak_bytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (size_t)usage.ru_maxrss * KIB;
}

CASE(host_message_moves_during_a_barrier)
{
    enum { COUNT = 1 << 20 };
    int *data = allocate((size_t)2 * COUNT, sizeof(int));
    /* With holes, the receiver cannot fetch it without the sender's help. */
    MPI_Datatype strided;
    MPI_Type_vector(COUNT, 1, 2, MPI_INT, &strided);
    MPI_Type_commit(&strided);
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank == 0) {
        data[2 * COUNT - 2] = 5;
        MPI_Isend(data, 1, strided, 1, 0, MPI_COMM_WORLD, &request);
    } else if (rank == 1) {
        MPI_Recv(data, COUNT, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        CHECK(data[COUNT - 1] == 5);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Type_free(&strided);
    free(data);
}

CASE(collective_moves_during_a_receive)
{
    for (int count = 1; count <= 1 << 20; count <<= 10) {
        int *data = allocate((size_t)count, sizeof(int)), token = 0;
        data[count - 1] = rank + 1;
        MPI_Request request;
        MPI_Iallreduce(MPI_IN_PLACE, data, count, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
        if (rank == 0)
            MPI_Recv(&token, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        if (rank == 1)
            MPI_Send(&token, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        CHECK(data[count - 1] == triangle(size));
        free(data);
    }
}

/* Each rank starts only when the one before it has returned from starting. */
static void take_turn(bool before)
{
    int token = 0;
    if (before && rank > 0)
        MPI_Recv(&token, 1, MPI_INT, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (!before && rank < size - 1)
        MPI_Send(&token, 1, MPI_INT, rank + 1, 0, MPI_COMM_WORLD);
}

static void check_first_call_starts_alone(MPI_Comm comm)
{
    int value = rank + 1;
    MPI_Request request;
    take_turn(true);
    MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, comm, &request);
    take_turn(false);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(value == triangle(size));
}

CASE(nonblocking_first_call_after_each_constructor)
{
    enum { KINDS = 12 };
    MPI_Comm world = MPI_COMM_WORLD, made[KINDS], half, bridge;
    MPI_Group group;
    MPI_Comm_group(world, &group);
    int yes = 1, next = (rank + 1) % size, previous = (rank + size - 1) % size;
    int *no_edges = allocate((size_t)size, sizeof(int));
    MPI_Comm_dup(world, &made[0]);
    MPI_Comm_dup_with_info(world, MPI_INFO_NULL, &made[1]);
    MPI_Comm_create(world, group, &made[2]);
    MPI_Comm_create_group(world, group, 5, &made[3]);
    MPI_Comm_split(world, 0, -rank, &made[4]);
    MPI_Comm_split_type(world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &made[5]);
    MPI_Cart_create(world, 1, &size, &yes, 0, &made[6]);
    MPI_Cart_sub(made[6], &yes, &made[7]);
    MPI_Graph_create(world, size, no_edges, no_edges, 0, &made[8]);
    MPI_Dist_graph_create(world, 1, &rank, &yes, &next, &yes, MPI_INFO_NULL, 0, &made[9]);
    MPI_Dist_graph_create_adjacent(world, 1, &previous, &yes, 1, &next, &yes, MPI_INFO_NULL, 0,
                                   &made[10]);
    MPI_Comm_split(world, rank == 0, 0, &half);
    MPI_Intercomm_create(half, 0, world, rank == 0, 9, &bridge);
    MPI_Intercomm_merge(bridge, rank != 0, &made[11]);
    for (size_t i = 0; i < KINDS; i++) {
        check_first_call_starts_alone(made[i]);
        MPI_Comm_free(&made[i]);
    }
    MPI_Comm_free(&bridge);
    MPI_Comm_free(&half);
    MPI_Group_free(&group);
    free(no_edges);
}

CASE(idup_starts_without_blocking)
{
    MPI_Comm copy;
    MPI_Request request;
    take_turn(true);
    MPI_Comm_idup(MPI_COMM_WORLD, &copy, &request);
    take_turn(false);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    check_first_call_starts_alone(copy);
    MPI_Barrier(copy);
    check_first_call_starts_alone(copy);
    MPI_Comm_free(&copy);
}

CASE(type_and_communicator_freed_while_pending)
{
    int data[] = {rank, rank, rank, rank};
    MPI_Comm comm;
    MPI_Datatype type, decoy;
    MPI_Request request;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Type_vector(2, 1, 3, MPI_INT, &type);
    MPI_Type_commit(&type);
    if (rank == size - 1)
        usleep(20000);
    MPI_Ibcast(data, 1, type, size - 1, comm, &request);
    MPI_Type_free(&type);
    MPI_Comm_free(&comm);
    MPI_Type_vector(2, 1, 2, MPI_INT, &decoy);
    MPI_Type_commit(&decoy);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(data[0] == size - 1 && data[1] == rank && data[2] == rank && data[3] == size - 1);
    MPI_Type_free(&decoy);
}

static void add(void *left, void *right, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count; i++)
        ((int *)right)[i] += ((int *)left)[i];
}

CASE(operation_freed_while_pending)
{
    int mine = rank + 1, sum = 0;
    MPI_Op op;
    MPI_Request request;
    MPI_Op_create(add, 1, &op);
    MPI_Iallreduce(&mine, &sum, 1, MPI_INT, op, MPI_COMM_WORLD, &request);
    MPI_Op_free(&op);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(sum == triangle(size));
}

static void *use_own_communicators(void *context)
{
    for (int round = 0; round < 6; round++) {
        MPI_Comm comm;
        if (round % 2)
            MPI_Comm_dup(*(MPI_Comm *)context, &comm);
        else
            MPI_Comm_split(*(MPI_Comm *)context, 0, rank, &comm);
        MPI_Datatype strided;
        MPI_Type_vector(2, 1, 2, MPI_INT, &strided);
        MPI_Type_commit(&strided);
        for (int i = 0; i < 40; i++) {
            int data[] = {rank + i, -1, rank};
            MPI_Request request;
            MPI_Ibcast(data, 1, strided, i % size, comm, &request);
            check_sum(comm, i);
            MPI_Waitall(1, &request, (MPI_Status[1]){{0}});
            CHECK(data[0] == i % size + i && data[1] == -1 && data[2] == i % size);
        }
        MPI_Type_free(&strided);
        MPI_Comm_free(&comm);
    }
    return NULL;
}

CASE(threads_on_different_communicators)
{
    pthread_t threads[3];
    MPI_Comm comms[LENGTH(threads)];
    for (size_t i = 0; i < LENGTH(threads); i++)
        MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);
    for (size_t i = 0; i < LENGTH(threads); i++)
        CHECK(pthread_create(&threads[i], NULL, use_own_communicators, &comms[i]) == 0);
    for (size_t i = 0; i < LENGTH(threads); i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < LENGTH(threads); i++)
        MPI_Comm_free(&comms[i]);
}

/* Unbounded, the bcasts would pile up 100 MB. They also outnumber a 16-bit sequence. */
CASE(root_runs_ahead_of_a_sleeper)
{
    int data[256] = {0};
    MPI_Barrier(MPI_COMM_WORLD);
    size_t before = peak_bytes();
    if (rank == 1)
        usleep(500000);
    for (int i = 0; i < 100000; i++) {
        data[0] = data[255] = rank == 0 ? i : -1;
        MPI_Bcast(data, 256, MPI_INT, 0, MPI_COMM_WORLD);
        CHECK(data[0] == i && data[255] == i);
    }
    CHECK(peak_bytes() - before < 32 * MIB);
}

/* The root holds back until the others have started more calls than 16 bits count, so the first is
 * still pending when its number comes round again. */
CASE(more_calls_than_a_sequence_counts)
{
    enum { CALLS = 66000 };
    int *values = allocate(CALLS, sizeof *values), done = false;
    MPI_Request *requests = allocate(CALLS, sizeof(MPI_Request));
    for (int other = 1; rank == 0 && other < size; other++)
        MPI_Recv(NULL, 0, MPI_INT, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; i < CALLS; i++) {
        values[i] = rank == 0 ? i : -1;
        MPI_Ibcast(&values[i], 1, MPI_INT, 0, MPI_COMM_WORLD, &requests[i]);
    }
    if (rank != 0) {
        MPI_Test(requests, &done, MPI_STATUS_IGNORE);
        CHECK(!done);
        MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
    }
    for (int i = CALLS - 1; i >= 0; i--) {
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
        CHECK(values[i] == i);
    }
    free(requests);
    free(values);
}

CASE(many_communicators)
{
    enum { LIVE = 1000 };
    static MPI_Comm live[LIVE];
    size_t before = peak_bytes();
    for (size_t i = 0; i < LIVE; i++)
        MPI_Comm_dup(MPI_COMM_WORLD, &live[i]);
    for (size_t i = 0; i < LIVE; i++)
        check_sum(live[i], (int)i);
    for (size_t i = 0; i < LIVE; i++)
        MPI_Comm_free(&live[i]);
    CHECK(peak_bytes() - before < 128 * MIB);
    before = peak_bytes();
    for (int i = 0; i < 100000; i++) {
        MPI_Comm_dup(MPI_COMM_WORLD, live);
        check_sum(*live, i);
        MPI_Comm_free(live);
    }
    CHECK(peak_bytes() - before < 8 * MIB);
}

static int sum_at_deletion(MPI_Comm comm, int key, void *value, void *context)
{
    (void)key, (void)value, (void)context;
    check_sum(comm, 1);
    check_sum(MPI_COMM_WORLD, 2);
    return MPI_SUCCESS;
}

static void call_when_freed(MPI_Comm comm, MPI_Comm_delete_attr_function *callback)
{
    int key;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, callback, &key, NULL);
    MPI_Comm_set_attr(comm, key, NULL);
    MPI_Comm_free_keyval(&key);
}

CASE(collectives_in_finalize_callbacks)
{
    call_when_freed(MPI_COMM_SELF, sum_at_deletion);
}

static bool helper_runs_after_a_request(void)
{
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    usleep(10000);
    MPI_Wait(&request, MPI_STATUS_IGNORE);

    glob_t threads;
    bool found = false;
    CHECK(glob("/proc/self/task/*/comm", 0, NULL, &threads) == 0);
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        char name[32];
        FILE *file = fopen(threads.gl_pathv[i], "r");
        if (!file)
            continue;
        found |= fgets(name, sizeof name, file) && strcmp(name, "libcoll\n") == 0;
        fclose(file);
    }
    globfree(&threads);
    return found;
}

static int check_that_no_helper_runs(MPI_Comm comm, int key, void *value, void *context)
{
    (void)comm, (void)key, (void)value, (void)context;
    CHECK(!helper_runs_after_a_request());
    return MPI_SUCCESS;
}

/* For the host transport. MPICH calls back with its locks turned off. */
CASE(helper_ends_before_finalize_callbacks)
{
    CHECK(helper_runs_after_a_request());
    call_when_freed(MPI_COMM_SELF, check_that_no_helper_runs);
}

/* The next communicator is likely to get the freed one's handle, and must not get its team. */
CASE(collectives_while_a_communicator_is_freed)
{
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    call_when_freed(comm, sum_at_deletion);
    MPI_Comm_free(&comm);
    PMPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &comm);
    check_sum(comm, 3);
    PMPI_Comm_free(&comm);
    PMPI_Comm_dup(MPI_COMM_WORLD, &comm);
    check_sum(comm, 4);
    MPI_Comm_free(&comm);
}

/* glibc maps a long block by itself, unless a longer one has been freed before. */
CASE(a_long_block_is_still_mapped_by_itself)
{
    size_t before = mallinfo2().hblks;
    void *volatile block = malloc(200 * KIB);
    CHECK(mallinfo2().hblks == before + 1);
    free(block);
    check_sum(MPI_COMM_WORLD, 0);
}
