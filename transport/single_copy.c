#include "transport/single_copy.h"

#include <sys/uio.h>

typedef ssize_t copy_call(pid_t, const struct iovec *, unsigned long, const struct iovec *,
                          unsigned long, unsigned long);

/* The system copies less than 2 GiB at a time. */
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
    return copy_all(process_vm_writev, pid, (char *)from, to, bytes);
}
