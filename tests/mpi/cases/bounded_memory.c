/* Programs whose memory must follow the work that they do, and not their calls or communicators. */
#include "mpi/cases/cases.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { COMMS = 200 };
static MPI_Comm comms[COMMS];

static void copy_world(void)
{
    for (int i = 0; i < COMMS; i++)
        MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);
}

static void free_copies(void)
{
    for (int i = 0; i < COMMS; i++)
        MPI_Comm_free(&comms[i]);
}

/* The memory that the pool's file has, whether this process has touched it or not. */
static size_t bytes_of_pool(void)
{
    size_t bytes = 0;
    for (int file = 0; file < 1024; file++) {
        char path[64], target[64] = "";
        struct stat facts;
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
        if (readlink(path, target, sizeof target - 1) > 0 &&
            strcmp(target, "/memfd:libcoll (deleted)") == 0 && fstat(file, &facts) == 0)
            bytes = (size_t)facts.st_blocks * 512;
    }
    return bytes;
}

CASE(short_calls_take_little_of_the_pool)
{
    for (int i = 0; i < 500; i++) {
        int values[100] = {[99] = rank == i % size ? i : -1};
        MPI_Bcast(values, 100, MPI_INT, i % size, MPI_COMM_WORLD);
        CHECK(values[99] == i);
        check_sum(MPI_COMM_WORLD, i);
    }
    CHECK(bytes_of_pool() > 0 && bytes_of_pool() < (size_t)size * MIB);
}

CASE(plans_of_all_communicators_share_one_limit)
{
    enum { LENGTHS = 400 };
    int values[LENGTHS];
    copy_world();
    long before = peak_mib();
    for (int i = 0; i < COMMS; i++) {
        for (int count = 1; count <= LENGTHS; count++) {
            memset(values, 0, sizeof values);
            values[count - 1] = i + rank;
            MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_INT, MPI_SUM, comms[i]);
            CHECK(values[count - 1] == size * i + triangle(size - 1));
        }
    }
    CHECK(peak_mib() - before < 16);
    free_copies();
}

/* The calls hold far more data than the pool, and the receivers start them late: first in the
 * root's order, and then in the opposite one. */
CASE(long_calls_are_pending_on_many_communicators)
{
    enum { BYTES = 512 * KIB };
    MPI_Request requests[COMMS];
    char *data = allocate(COMMS, BYTES);
    forbid_longer_files();
    copy_world();
    memset(data, 1, (size_t)COMMS * BYTES);
    long before = peak_mib();
    for (char round = 2; round < 4; round++) {
        if (rank == 0)
            memset(data, round, (size_t)COMMS * BYTES);
        else
            await_go(0);
        for (int turn = 0; turn < COMMS; turn++) {
            int i = rank && round == 3 ? COMMS - 1 - turn : turn;
            MPI_Ibcast(data + (size_t)i * BYTES, BYTES, MPI_BYTE, 0, comms[i], &requests[i]);
        }
        for (int other = 1; rank == 0 && other < size; other++)
            send_go(other);
        CHECK(MPI_Waitall(COMMS, requests, no_statuses) == MPI_SUCCESS);
        for (size_t i = 0; i < (size_t)COMMS * BYTES; i += 509)
            CHECK(data[i] == round);
    }
    /* Between nodes, UCX takes such messages in before their calls start. */
    CHECK(size > 2 || peak_mib() - before < 32);
    free_copies();
    free(data);
}
