/* Programs with very many requests. */
#include "mpi/cases/cases.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static struct {
    void *page;
    size_t bytes;
    volatile sig_atomic_t touches;
} trap;

static void count_touch(int signal)
{
    (void)signal;
    trap.touches++;
    mprotect(trap.page, trap.bytes, PROT_READ | PROT_WRITE);
}

/* Were each failed call to read the whole list, polling n requests would take n * n steps. A
 * protected page in the middle of the list tells which calls do. For two ranks. */
CASE(failed_testall_does_not_read_the_whole_list)
{
    enum { COUNT = 40000, CALLS = 400 };
    trap.bytes = (size_t)getpagesize();
    size_t bytes = round_up(COUNT * sizeof(MPI_Request), trap.bytes);
    MPI_Request *requests =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(requests != MAP_FAILED);
    trap.page = (char *)requests + bytes / 2 / trap.bytes * trap.bytes;
    for (int i = 0; i < COUNT - 1; i++)
        MPI_Ibarrier(MPI_COMM_SELF, &requests[i]);
    if (rank == 1)
        await_go(0);
    MPI_Ibarrier(MPI_COMM_WORLD, &requests[COUNT - 1]);
    int done = false;
    if (rank == 0) {
        struct sigaction before;
        sigaction(SIGSEGV, &(struct sigaction){.sa_handler = count_touch}, &before);
        for (int i = 0; i < CALLS; i++) {
            CHECK(mprotect(trap.page, trap.bytes, PROT_NONE) == 0);
            MPI_Testall(COUNT, requests, &done, no_statuses);
            CHECK(!done);
        }
        mprotect(trap.page, trap.bytes, PROT_READ | PROT_WRITE);
        sigaction(SIGSEGV, &before, NULL);
        CHECK(trap.touches > 0 && trap.touches < CALLS / 2);
        send_go(1);
    }
    while (!done)
        MPI_Testall(COUNT, requests, &done, no_statuses);
    for (int i = 0; i < COUNT; i++)
        CHECK(requests[i] == MPI_REQUEST_NULL);
    munmap(requests, bytes);
}

/* MPICH 4 has 2^18 handles for requests, so it cannot hold both lists at once. */
CASE(completed_requests_give_their_handles_back)
{
    enum { COUNT = 140000 };
    MPI_Request *requests = allocate(COUNT, sizeof(MPI_Request));
    for (int i = 0; i < COUNT; i++)
        MPI_Ibarrier(MPI_COMM_SELF, &requests[i]);
    MPI_Waitall(COUNT, requests, no_statuses);
    for (int i = 0; i < COUNT; i++)
        CHECK(MPI_Recv_init(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[i]) == MPI_SUCCESS);
    /* These have handles that were libcoll's. */
    for (int i = 0; i < COUNT; i += 100) {
        MPI_Status status;
        MPI_Start(&requests[i]);
        MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF);
        MPI_Wait(&requests[i], &status);
        CHECK(status.MPI_SOURCE == 0);
    }
    for (int i = 0; i < COUNT; i++)
        MPI_Request_free(&requests[i]);
    free(requests);
}

/* Every third request is the host's. A collective that was taken for one would never be freed. */
static void *complete_mixed_lists(void *context)
{
    enum { COUNT = 3000 };
    MPI_Comm comm = *(MPI_Comm *)context;
    MPI_Request *requests = allocate(COUNT, sizeof(MPI_Request));
    int *values = allocate(COUNT, sizeof *values), *indices = allocate(COUNT, sizeof *indices);
    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < COUNT; i++) {
            values[i] = rank == 0 || i % 3 == 0 ? round + i : -1;
            if (i % 3 == 0)
                MPI_Issend(NULL, 0, MPI_INT, rank, 0, comm, &requests[i]);
            else
                MPI_Ibcast(&values[i], 1, MPI_INT, 0, comm, &requests[i]);
        }
        for (int i = 0; i < COUNT; i += 3)
            MPI_Recv(NULL, 0, MPI_INT, rank, 0, comm, MPI_STATUS_IGNORE);
        for (int left = COUNT, found = 1; left > 0; left -= found) {
            if (round == 0)
                MPI_Waitsome(COUNT, requests, &found, indices, no_statuses);
            else if (round == 1)
                MPI_Testsome(COUNT, requests, &found, indices, no_statuses);
            else if (round == 2)
                MPI_Waitany(COUNT, requests, indices, MPI_STATUS_IGNORE);
            else
                MPI_Wait(&requests[ *indices = (left * 7) % COUNT], MPI_STATUS_IGNORE);
            CHECK(found >= 0 && found <= left);
            for (int i = 0; i < found; i++)
                CHECK(requests[indices[i]] == MPI_REQUEST_NULL &&
                      values[indices[i]] == round + indices[i]);
        }
    }
    free(indices);
    free(values);
    free(requests);
    return NULL;
}

CASE(threads_complete_long_mixed_lists)
{
    pthread_t threads[2];
    MPI_Comm comms[LENGTH(threads)];
    for (size_t i = 0; i < LENGTH(threads); i++)
        MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);
    for (size_t i = 0; i < LENGTH(threads); i++)
        CHECK(pthread_create(&threads[i], NULL, complete_mixed_lists, &comms[i]) == 0);
    for (size_t i = 0; i < LENGTH(threads); i++) {
        pthread_join(threads[i], NULL);
        MPI_Comm_free(&comms[i]);
    }
}
