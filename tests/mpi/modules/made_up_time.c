/* Preloaded behind libcoll, it makes up a host of a known speed, on a clock that leaps. Each of the
 * host's allreduces takes HOST_SECONDS more, beside which a machine's noise counts for nothing. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))

static atomic_long leapt;
static bool was_hosts;

static long seconds_in(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved
EXPORT int clock_gettime(clockid_t clock, struct timespec *now)
{
    int result = (int)syscall(SYS_clock_gettime, clock, now);
    if (clock == CLOCK_MONOTONIC)
        now->tv_sec += leapt;
    return result;
}

EXPORT int MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
                         MPI_Op op, MPI_Comm comm)
{
    int result = PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
    leapt += seconds_in("HOST_SECONDS");
    was_hosts = true;
    return result;
}

/* What the program does between two calls: a second's work and, after one of libcoll's, a wait of
 * LIBCOLL_SECONDS. */
EXPORT void made_up_step(void);
void made_up_step(void)
{
    leapt += 1 + (was_hosts ? 0 : seconds_in("LIBCOLL_SECONDS"));
    was_hosts = false;
}
