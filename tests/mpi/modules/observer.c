/* Preloaded, it counts what a thread does while it waits. */
#include "mpi/modules/observer.h"

#include <dlfcn.h>
#include <linux/futex.h>
#include <mpi.h>
#include <sched.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))
#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static _Thread_local observed counts __attribute__((tls_model("initial-exec")));

observed *observed_in_this_thread(void)
{
    return &counts;
}

static void count_poll(void)
{
    counts.polls++;
    if (counts.before_poll)
        counts.before_poll();
}

EXPORT int PMPI_Test(MPI_Request *request, int *flag, MPI_Status *status)
{
    count_poll();
    return NEXT(PMPI_Test)(request, flag, status);
}

EXPORT int PMPI_Iprobe(int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status)
{
    count_poll();
    return NEXT(PMPI_Iprobe)(source, tag, comm, flag, status);
}

EXPORT int sched_yield(void)
{
    counts.yields++;
    return NEXT(sched_yield)();
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved
EXPORT int nanosleep(const struct timespec *span, struct timespec *left)
{
    counts.sleeps++;
    return NEXT(nanosleep)(span, left);
}

/* UCX makes system calls from inside its memory hooks, where dlsym must not run. */
static __typeof__(&syscall) next_syscall;

__attribute__((constructor)) static void find_syscall(void)
{
    next_syscall = NEXT(syscall);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved
EXPORT long syscall(long number, ...)
{
    long words[6];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++)
        words[i] = va_arg(list, long);
    va_end(list);
    counts.sleeps += number == SYS_futex && ((int)words[1] & FUTEX_CMD_MASK) == FUTEX_WAIT;
    if (!next_syscall)
        find_syscall();
    return next_syscall(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}
