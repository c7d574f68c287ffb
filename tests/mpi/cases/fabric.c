/* What a registration cache, or pinned memory, could get wrong. */
#include "mpi/cases/cases.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

enum { BYTES = 1 << 20 };

static char *map_at(char *address)
{
    char *memory = mmap(address, BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | (address ? MAP_FIXED_NOREPLACE : 0), -1, 0);
    CHECK(memory != MAP_FAILED);
    return memory;
}

static void bcast_and_check(char *data, char value)
{
    memset(data, rank == 0 ? value : 0, BYTES);
    MPI_Bcast(data, BYTES, MPI_CHAR, 0, WORLD);
    for (size_t i = 0; i < BYTES; i += 1000)
        CHECK(data[i] == value);
}

static void send_and_check(char *data, char value)
{
    memset(data, rank == 0 ? value : 0, BYTES);
    if (rank == 0)
        MPI_Send(data, BYTES, MPI_CHAR, size - 1, 0, WORLD);
    if (rank != size - 1)
        return;
    MPI_Recv(data, BYTES, MPI_CHAR, 0, 0, WORLD, MPI_STATUS_IGNORE);
    for (size_t i = 0; i < BYTES; i += 1000)
        CHECK(data[i] == value);
}

/* A stale cache would send, or fill, the pages that used to lie there. */
CASE(buffers_are_mapped_again_at_one_address)
{
    char *data = map_at(NULL);
    for (char round = 1; round <= 3; round++) {
        bcast_and_check(data, round);
        send_and_check(data, (char)-round);
        CHECK(munmap(data, BYTES) == 0);
        map_at(data);
    }
    munmap(data, BYTES);
}

/* While the child lives, the parent's writes would give it new pages in place of the pinned ones.
 */
CASE(buffers_are_written_after_a_fork)
{
    char *data = map_at(NULL);
    int lifeline[2], status;
    bcast_and_check(data, 1);
    CHECK(pipe(lifeline) == 0);
    pid_t child = fork();
    if (child == 0) {
        close(lifeline[1]);
        _exit(read(lifeline[0], &status, 1) == 0 ? 0 : 1);
    }
    bcast_and_check(data, 2);
    send_and_check(data, 3);
    close(lifeline[1]);
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    munmap(data, BYTES);
}
