#include "mpi/gpu/unreadable.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

/* This futex call wakes and moves nobody. The kernel only reads the word, and reports a fault where
 * a load would raise a signal. */
static bool is_unreadable(const void *address)
{
    int programs_errno = errno;
    uintptr_t word = (uintptr_t)address / sizeof(uint32_t) * sizeof(uint32_t);
    bool faults =
        syscall(SYS_futex, word, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0L, word, 0) != 0 && errno == EFAULT;
    errno = programs_errno;
    return faults;
}

const gpu_driver rocm_mapped_driver = {"libhsa-runtime64.so.1", .owns = is_unreadable};
const gpu_driver level_zero_driver = {"libze_loader.so.1", .owns = is_unreadable};
