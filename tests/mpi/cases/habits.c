/* What the standard does not promise, but the MPI libraries give and programs rely on. */
#include "mpi/cases/cases.h"

#include <stdlib.h>
#include <unistd.h>

static void bcast_numbers(int calls)
{
    enum { MOST_INTS = 64 };
    for (int i = 0; i < calls; i++) {
        int count = i % 8 ? 1 : MOST_INTS, values[MOST_INTS] = {0};
        values[count - 1] = rank ? -1 : i;
        MPI_Bcast(values, count, MPI_INT, 0, MPI_COMM_WORLD);
        CHECK(values[count - 1] == i);
    }
}

/* The last rank starts its bcasts only when the root has finished all of its own. */
CASE(root_runs_thousands_of_bcasts_ahead)
{
    for (int round = 0; round < 2; round++) {
        if (rank == size - 1)
            await_go(0);
        bcast_numbers(3000);
        if (rank == 0)
            send_go(size - 1);
        check_sum(MPI_COMM_WORLD, round);
    }
}

/* The root is never far ahead, but hears nothing from the others on this
 * communicator. */
CASE(root_stays_one_bcast_ahead)
{
    enum { MOST_INTS = 4000, STEPS_A_REPLY = 100 };
    static int values[MOST_INTS];
    for (int step = 0; step < 16000; step++) {
        int count = step < 14000 ? 1 : parameter("COUNT", MOST_INTS);
        if (rank == size - 1)
            await_go(0);
        values[count - 1] = rank ? -1 : step;
        MPI_Bcast(values, count, MPI_INT, 0, MPI_COMM_WORLD);
        CHECK(values[count - 1] == step);
        if (rank == 0)
            send_go(size - 1);
        if (step % STEPS_A_REPLY == 0 && rank == size - 1)
            send_go(0);
        if (step % STEPS_A_REPLY == 0 && rank == 0)
            await_go(size - 1);
    }
}

/* The last rank stays away until the root has had time to say why it waits. */
CASE(root_runs_further_ahead_than_is_buffered)
{
    if (rank == size - 1)
        sleep(13);
    bcast_numbers(20000);
}

/* Ranks 0 and 1 are neighbours. The others have no edges, and make none of the calls. */
CASE(ranks_without_edges_skip_neighbor_calls)
{
    int degree = rank < 2, peer = rank ? 0 : 1, got;
    MPI_Comm graph;
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, degree, &peer, &(int){1}, degree, &peer,
                                   &(int){1}, MPI_INFO_NULL, false, &graph);
    for (int round = 0; round < 300; round++) {
        MPI_Request request = MPI_REQUEST_NULL;
        int mine = 10 * round + rank;
        if (degree && round % 2)
            MPI_Ineighbor_allgather(&mine, 1, MPI_INT, &got, 1, MPI_INT, graph, &request);
        else if (degree)
            MPI_Neighbor_alltoall(&mine, 1, MPI_INT, &got, 1, MPI_INT, graph);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        CHECK(!degree || got == 10 * round + peer);
        if (round % 100 == 0)
            check_sum(graph, round);
    }
    MPI_Comm_free(&graph);
}

/* For one node, where a short message that has been sent lies in its receiver's shared memory. */
CASE(a_probe_after_a_barrier_finds_what_was_sent_before_it)
{
    int next = (rank + 1) % size, previous = (rank + size - 1) % size, value = 0, found;
    /* The first messages may have to wait for their connection. */
    for (int i = 0; i < 20; i++)
        MPI_Sendrecv_replace(&value, 1, MPI_INT, next, 0, previous, 0, MPI_COMM_WORLD,
                             MPI_STATUS_IGNORE);
    for (int round = 0; round < 500; round++) {
        MPI_Send(&round, 1, MPI_INT, next, 0, MPI_COMM_WORLD);
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
        CHECK(found);
        MPI_Recv(&value, 1, MPI_INT, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        CHECK(value == round);
    }
}

typedef struct record {
    int least, most, sum;
} record;

/* Takes the vector for records, whatever its datatype says. */
static void merge_records(void *left, void *right, int *count, MPI_Datatype *type)
{
    int each;
    MPI_Type_size(*type, &each);
    const record *from = left;
    record *into = right;
    for (size_t i = 0; i < (size_t)*count * (size_t)each / sizeof(record); i++)
        into[i] = (record){fewer(from[i].least, into[i].least), more(from[i].most, into[i].most),
                           from[i].sum + into[i].sum};
}

static void reduce_records(int records, MPI_Datatype type, bool commutes)
{
    record *in = allocate((size_t)records, sizeof *in),
           *out = allocate((size_t)records, sizeof *out);
    int each;
    MPI_Op op;
    MPI_Type_size(type, &each);
    MPI_Op_create(merge_records, commutes, &op);
    int count = records * (int)sizeof(record) / each;
    for (int i = 0; i < records; i++)
        in[i] = (record){rank + i, rank + i, rank + i};
    for (int kind = 0; kind < 3; kind++) {
        if (kind == 0)
            MPI_Allreduce(in, out, count, type, op, MPI_COMM_WORLD);
        else if (kind == 1)
            MPI_Scan(in, out, count, type, op, MPI_COMM_WORLD);
        else
            MPI_Reduce(in, out, count, type, op, size - 1, MPI_COMM_WORLD);
        int ranks = kind == 1 ? rank + 1 : size;
        for (int i = 0; i < records && (kind < 2 || rank == size - 1); i++) {
            CHECK(out[i].least == i && out[i].most == i + ranks - 1);
            CHECK(out[i].sum == ranks * i + triangle(ranks - 1));
            out[i] = (record){0};
        }
    }
    MPI_Op_free(&op);
    free(in);
    free(out);
}

CASE(own_operation_on_records_of_bytes_or_ints)
{
    for (int records = 1; (size_t)records * sizeof(record) <= MIB; records += records + 3) {
        reduce_records(records, MPI_BYTE, true);
        reduce_records(records, MPI_INT, false);
        reduce_records(records, MPI_INT, true);
    }
}

CASE(own_operation_on_a_long_vector_of_bytes)
{
    reduce_records(200003, MPI_BYTE, true);
}

/* For COLL_TIMEOUT=2. Rank 0 joins the barrier after twice that, but no rank blocks. */
CASE(a_barrier_is_only_tested_as_a_signal_to_stop)
{
    MPI_Comm control;
    MPI_Request stop = MPI_REQUEST_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &control);
    if (rank)
        MPI_Ibarrier(control, &stop);
    for (int i = 0, stopped; i < 400; i++) {
        usleep(10000);
        CHECK(MPI_Test(&stop, &stopped, MPI_STATUS_IGNORE) == MPI_SUCCESS && stopped == !rank);
        check_sum(MPI_COMM_WORLD, i);
    }
    if (!rank)
        MPI_Ibarrier(control, &stop);
    CHECK(MPI_Wait(&stop, MPI_STATUS_IGNORE) == MPI_SUCCESS);
    MPI_Comm_free(&control);
}
