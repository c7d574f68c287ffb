/* Preloaded, it stops every rank for 6 s while rank 0 waits for the others in libcoll's first
 * barrier. They are late by half a second of running time. */
#include <dlfcn.h>
#include <mpi.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

static void suspend_soon(void)
{
    pid_t self = getpid();
    if (fork() != 0)
        return;
    usleep(200000);
    kill(self, SIGSTOP);
    sleep(6);
    kill(self, SIGCONT);
    _exit(0);
}

__attribute__((visibility("default"))) int PMPI_Ibarrier(MPI_Comm comm, MPI_Request *request)
{
    static bool was_called;
    if (!was_called) {
        was_called = true;
        puts("suspending");
        fflush(stdout);
        suspend_soon();
        int rank;
        PMPI_Comm_rank(comm, &rank);
        for (int nap = 0; rank != 0 && nap < 5; nap++)
            usleep(100000);
    }
    return ((__typeof__(&PMPI_Ibarrier))dlsym(RTLD_NEXT, "PMPI_Ibarrier"))(comm, request);
}
