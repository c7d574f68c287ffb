/* Preloaded behind libcoll, it makes up a network of known costs, on a clock that leaps. Each write
 * to a socket takes MESSAGE_MS more, and each of its KiB takes KIB_MS. */
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))

static atomic_long leapt_ms;

static long number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

static ssize_t charge(long bytes)
{
    if (bytes > 0)
        leapt_ms += number_in("MESSAGE_MS") + number_in("KIB_MS") * bytes / 1024;
    return bytes;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved
EXPORT ssize_t send(int socket, const void *data, size_t bytes, int flags)
{
    return charge(syscall(SYS_sendto, socket, data, bytes, flags, NULL, 0));
}

EXPORT ssize_t sendmsg(int socket, const struct msghdr *message, int flags)
{
    return charge(syscall(SYS_sendmsg, socket, message, flags));
}

EXPORT int clock_gettime(clockid_t clock, struct timespec *now)
{
    int result = (int)syscall(SYS_clock_gettime, clock, now);
    if (clock == CLOCK_MONOTONIC) {
        long ms = leapt_ms, nanoseconds = now->tv_nsec + ms % 1000 * 1000000;
        *now = (struct timespec){now->tv_sec + ms / 1000 + nanoseconds / 1000000000,
                                 nanoseconds % 1000000000};
    }
    return result;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

/* The program works for so long. Returns all the time that has been made up. */
EXPORT long made_up_work(long ms);
long made_up_work(long ms)
{
    return atomic_fetch_add(&leapt_ms, ms) + ms;
}
