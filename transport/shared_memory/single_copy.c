#include "transport/shared_memory/single_copy.h"

#include "support/system/memcheck.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/uio.h>

/* The wait for copies under way is limited, because a rank that is killed during one never clears
 * its flag. */
#define LONGEST_COPY_SECONDS 2.0

typedef ssize_t copy_call(pid_t, const struct iovec *, unsigned long, const struct iovec *,
                          unsigned long, unsigned long);

/* A process has only one PR_SET_PTRACER setting, and cannot read it back. Open MPI and UCX set it
 * to any process of the same user, so naming only the launcher here could break their copies.
 * Without Yama the call fails, and is not needed. */
void single_copies_permit(void)
{
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY, 0, 0, 0);
}

/* Loops because one system call copies less than 2 GiB. */
static bool copy_all(copy_call *copy, int pid, char *local, char *remote, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        struct iovec here = {local + done, bytes - done}, there = {remote + done, bytes - done};
        ssize_t copied = copy(pid, &here, 1, &there, 1, 0);
        if (copied <= 0)
            return false;
        done += (size_t)copied;
    }
    return true;
}

bool single_copy_read(int pid, void *to, const void *from, size_t bytes)
{
    return copy_all(process_vm_readv, pid, to, (char *)from, bytes);
}

bool single_copy_write(int pid, void *to, const void *from, size_t bytes)
{
    /* Valgrind would take what another process has written for uninitialised. */
    if (memcheck_is_running()) {
        errno = ENOTSUP;
        return false;
    }
    return copy_all(process_vm_writev, pid, (char *)from, to, bytes);
}

/* The copier sets `copying` and then reads the owner's `failed`. The owner sets `failed` and then
 * reads `copying`. So at least one of them sees the other's flag. */
bool single_copy_begin(const node_team *team, int local_rank)
{
    team->mine->copying = true;
    return !team->headers[local_rank]->failed;
}

bool single_copy_end(const node_team *team, int local_rank)
{
    team->mine->copying = false;
    return !team->headers[local_rank]->failed;
}

void single_copies_forbid(const node_team *team)
{
    team->mine->failed = true;
    double until = seconds_now() + LONGEST_COPY_SECONDS;
    for (int i = 0; i < team->count; i++)
        while (team->headers[i]->copying && seconds_now() < until)
            futex_sleep(NULL, 100e-6);
}
