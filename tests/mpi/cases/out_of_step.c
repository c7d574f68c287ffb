/* Programs whose ranks make different calls. Only libcoll tells them so: an MPI library would hang,
 * or pass it over. */
#include "harness/random.h"
#include "mpi/cases/cases.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { UNTOUCHED = 1, SENT = 2, STALE = 3, MOST_BYTES = 300000, MOST_RANKS = 32 };

static MPI_Comm named_copy(const char *name)
{
    MPI_Comm copy;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Comm_set_name(copy, name);
    MPI_Comm_set_errhandler(copy, MPI_ERRORS_RETURN);
    return copy;
}

static bool is_mismatch(int error)
{
    MPI_Error_class(error, &error);
    return error == MPI_ERR_NOT_SAME;
}

static unsigned char *filled(size_t bytes, int value)
{
    return memset(allocate(bytes, 1), value, bytes);
}

static bool holds_only(const unsigned char *data, size_t bytes, int one, int other)
{
    for (size_t i = 0; i < bytes; i++)
        if (data[i] != one && data[i] != other)
            return false;
    return true;
}

/* Leaves bytes in all of the communicator's shared memory that no later call sends. */
static void leave_stale_bytes(MPI_Comm comm, int bytes)
{
    unsigned char *in = filled((size_t)size * bytes, STALE), *out = filled((size_t)size * bytes, 0);
    for (int i = 0; i < 70; i++)
        MPI_Alltoall(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, comm);
    free(in);
    free(out);
}

enum { BCAST, REDUCE, ALLREDUCE, GATHER, SCATTER, ALLGATHER, ALLTOALL, GATHERV, ALLTOALLV, KINDS };

typedef struct attempt {
    int kind, bytes, root;
    bool only_counts_differ; /* which just the two ends of a block can see */
    MPI_Comm comm;
    bool may_pass; /* a receiver with more room than it is sent is no fault */
    unsigned char *in, *out;
    int counts[MOST_RANKS], offsets[MOST_RANKS];
} attempt;

static int start(attempt *call, MPI_Request *request)
{
    int n = call->bytes, root = call->root;
    MPI_Datatype byte = MPI_UNSIGNED_CHAR;
    for (int i = 0; i < size; i++)
        call->offsets[i] = i * (call->counts[i] = n);
    switch (call->kind) {
    case BCAST:
        return MPI_Ibcast(rank == root ? call->in : call->out, n, byte, root, call->comm, request);
    case REDUCE:
        return MPI_Ireduce(call->in, call->out, n, byte, MPI_MAX, root, call->comm, request);
    case ALLREDUCE:
        return MPI_Iallreduce(call->in, call->out, n, byte, MPI_MAX, call->comm, request);
    case GATHER:
        return MPI_Igather(call->in, n, byte, call->out, n, byte, root, call->comm, request);
    case SCATTER:
        return MPI_Iscatter(call->in, n, byte, call->out, n, byte, root, call->comm, request);
    case ALLGATHER:
        return MPI_Iallgather(call->in, n, byte, call->out, n, byte, call->comm, request);
    case ALLTOALL:
        return MPI_Ialltoall(call->in, n, byte, call->out, n, byte, call->comm, request);
    case GATHERV:
        return MPI_Igatherv(call->in, n, byte, call->out, call->counts, call->offsets, byte, root,
                            call->comm, request);
    default:
        return MPI_Ialltoallv(call->in, call->counts, call->offsets, byte, call->out, call->counts,
                              call->offsets, byte, call->comm, request);
    }
}

static void draw(attempt *call, uint64_t *seed)
{
    static const int sizes[] = {1, 8, 100, 1000, 20000, MOST_BYTES};
    int length = random_below(seed, LENGTH(sizes)), odd_rank = random_below(seed, (size_t)size);
    call->kind = random_below(seed, KINDS);
    call->root = random_below(seed, (size_t)size);
    bool has_root = call->kind <= REDUCE || call->kind == GATHER || call->kind == SCATTER;
    int difference = random_below(seed, has_root ? 3 : 2), shift = 1 + random_below(seed, 4);
    call->only_counts_differ = (call->kind >= GATHERV || call->kind == BCAST) && difference == 1;
    int other_length = (length + shift) % (int)LENGTH(sizes);
    bool is_odd_longer = other_length > length, is_root_odd = odd_rank == call->root;
    call->may_pass = difference == 1 &&
                     (call->kind == BCAST ? is_odd_longer != is_root_odd
                                          : call->kind == GATHERV && is_odd_longer == is_root_odd);
    if (rank == odd_rank && difference == 0)
        call->kind = (call->kind + shift) % KINDS;
    else if (rank == odd_rank && difference == 1)
        length = other_length;
    else if (rank == odd_rank)
        call->root = (call->root + 1) % size;
    call->bytes = sizes[length];
}

/* In each attempt one rank differs. They run at once, since some take a second to be found out. */
CASE(random_calls_differ)
{
    enum { ATTEMPTS = 24 };
    static attempt calls[ATTEMPTS];
    MPI_Request requests[ATTEMPTS][2];
    int found_out[ATTEMPTS];
    uint64_t seed = (uint64_t)parameter("SEED", 1);
    size_t room = (size_t)size * MOST_BYTES;
    CHECK(size <= MOST_RANKS);
    for (int i = 0; i < ATTEMPTS; i++) {
        calls[i] = (attempt){
            .comm = named_copy("odd"), .in = filled(room, SENT), .out = filled(room, UNTOUCHED)};
        draw(&calls[i], &seed);
        leave_stale_bytes(calls[i].comm, i % 4 ? 100 : 10000);
    }
    for (int i = 0; i < ATTEMPTS; i++) {
        CHECK(start(&calls[i], &requests[i][0]) == MPI_SUCCESS);
        int error = MPI_Ibarrier(calls[i].comm, &requests[i][1]);
        CHECK(!error || is_mismatch(error));
        if (error)
            requests[i][1] = MPI_REQUEST_NULL;
    }
    for (int i = 0; i < ATTEMPTS; i++) {
        int error = MPI_Wait(&requests[i][0], MPI_STATUS_IGNORE);
        CHECK(!error || is_mismatch(error));
        CHECK(holds_only(calls[i].out, room, UNTOUCHED, SENT));
        /* No rank gets past a barrier after it, unless that overtakes the finding of other counts.
         */
        int later = requests[i][1] == MPI_REQUEST_NULL
                        ? MPI_ERR_NOT_SAME
                        : MPI_Wait(&requests[i][1], MPI_STATUS_IGNORE);
        CHECK(is_mismatch(later) || (!later && (calls[i].only_counts_differ || calls[i].may_pass)));
        found_out[i] = error || later;
    }
    MPI_Allreduce(MPI_IN_PLACE, found_out, ATTEMPTS, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
    for (int i = 0; i < ATTEMPTS; i++)
        CHECK(found_out[i] || calls[i].may_pass);
}

/* The root has gone on into the MPI library by the time that the last rank looks. */
CASE(bcast_count_is_shorter)
{
    unsigned char *data = filled(800, rank ? UNTOUCHED : SENT);
    MPI_Comm comm = named_copy("solver");
    leave_stale_bytes(comm, 400);
    bool last = rank == size - 1;
    int error = MPI_Bcast(data, last ? 80 : 800, MPI_BYTE, 0, comm);
    CHECK(last ? is_mismatch(error) && holds_only(data, 800, UNTOUCHED, UNTOUCHED) : !error);
    if (last)
        MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
    if (rank == 0)
        MPI_Recv(NULL, 0, MPI_INT, size - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    free(data);
}

CASE(root_skips_an_empty_gatherv)
{
    MPI_Comm comm = named_copy("solver");
    int nothing = 0, error = MPI_SUCCESS;
    if (rank != 0)
        error = MPI_Gatherv(&nothing, 0, MPI_INT, NULL, NULL, NULL, MPI_INT, 0, comm);
    CHECK(is_mismatch(error ? error : MPI_Barrier(comm)));
}

/* MPI libraries return from these at once, and so programs get away with it. */
CASE(some_ranks_skip_calls_without_data)
{
    int in = 0, out;
    if (rank % 2) {
        MPI_Bcast(&in, 0, MPI_INT, 0, MPI_COMM_WORLD);
        MPI_Allreduce(&in, &out, 0, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        MPI_Alltoall(&in, 0, MPI_INT, &out, 0, MPI_INT, MPI_COMM_WORLD);
    }
    check_sum(MPI_COMM_WORLD, 0);
}

/* Each length takes another way, and the last rank sends more than the root expects, or nothing. */
CASE(gatherv_counts_differ)
{
    static const int pairs[][2] = {{40, 4}, {0, 8}, {MOST_BYTES, 8}, {MOST_BYTES, MOST_BYTES - 1}};
    unsigned char *in = filled(MOST_BYTES, SENT), *out = filled(2 * (size_t)MOST_BYTES, UNTOUCHED);
    int counts[MOST_RANKS] = {0}, offsets[MOST_RANKS] = {0};
    CHECK(size <= MOST_RANKS);
    for (size_t i = 0; i < LENGTH(pairs); i++) {
        MPI_Comm comm = named_copy("solver");
        leave_stale_bytes(comm, 100);
        counts[size - 1] = pairs[i][1];
        int error = MPI_Gatherv(in, rank == size - 1 ? pairs[i][0] : 0, MPI_BYTE, out, counts,
                                offsets, MPI_BYTE, 0, comm);
        CHECK(rank == 0 ? is_mismatch(error) : !error || is_mismatch(error));
        CHECK(holds_only(out, 2 * (size_t)MOST_BYTES, UNTOUCHED, SENT));
        check_sum(MPI_COMM_WORLD, 0);
    }
    free(in);
    free(out);
}

/* The last rank would write its block into the root's buffer, but comes after the root has failed.
 */
CASE(sender_comes_after_the_failure)
{
    size_t room = (size_t)size * MOST_BYTES;
    unsigned char *in = filled(MOST_BYTES, SENT), *out = filled(room, UNTOUCHED);
    MPI_Comm comm = named_copy("solver");
    leave_stale_bytes(comm, 10000);
    if (rank == size - 1)
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    int bytes = rank == 1 ? MOST_BYTES - 1 : MOST_BYTES;
    int error = MPI_Gather(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, 0, comm);
    if (rank == 0) {
        CHECK(is_mismatch(error));
        memset(out, UNTOUCHED, room);
        MPI_Send(NULL, 0, MPI_INT, size - 1, 0, MPI_COMM_WORLD);
    }
    check_sum(MPI_COMM_WORLD, 0);
    CHECK(holds_only(out, room, UNTOUCHED, UNTOUCHED));
    free(in);
    free(out);
}

CASE(root_never_joins_an_ibcast)
{
    static int value;
    MPI_Request forgotten;
    check_sum(MPI_COMM_WORLD, 0);
    if (rank != 0)
        MPI_Ibcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD, &forgotten);
}

CASE(buffer_of_a_forgotten_request_is_freed)
{
    int *data = allocate(4 * MIB, sizeof *data);
    MPI_Datatype strided;
    MPI_Type_vector(10, 1, 2, MPI_INT, &strided);
    MPI_Type_commit(&strided);
    MPI_Request forgotten;
    MPI_Ibcast(data, 1, strided, 0, MPI_COMM_WORLD, &forgotten);
    MPI_Type_free(&strided);
    MPI_Barrier(MPI_COMM_WORLD);
    free(data);
}

/* A program may forget a short request: its data has arrived by the end of the next barrier. */
CASE(barrier_brings_in_a_short_ibcast)
{
    for (int round = 1; round <= 3000; round++) {
        int value = rank == 0 ? round : 0;
        MPI_Request request;
        MPI_Ibcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
        MPI_Barrier(MPI_COMM_WORLD);
        CHECK(value == round);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

CASE(barrier_brings_in_a_short_iallgatherv)
{
    enum { MOST_RANKS = 8 };
    int ones[MOST_RANKS], offsets[MOST_RANKS], all[MOST_RANKS];
    CHECK(size <= MOST_RANKS);
    for (int i = 0; i < size; i++) {
        ones[i] = 1;
        offsets[i] = size - 1 - i;
    }
    for (int round = 1; round <= 1000; round++) {
        int value = round + rank;
        MPI_Request request;
        MPI_Iallgatherv(&value, 1, MPI_INT, all, ones, offsets, MPI_INT, MPI_COMM_WORLD, &request);
        MPI_Barrier(MPI_COMM_WORLD);
        for (int i = 0; i < size; i++)
            CHECK(all[offsets[i]] == round + i);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

/* Not a fault: the others ask about the late rank, which must leave no trace. */
CASE(rank_is_seconds_late)
{
    usleep(rank == size - 1 ? 1500000 : 0);
    check_sum(MPI_COMM_WORLD, 0);
}
