/* Time as an integer, for measuring and the profile. Integer arithmetic leaves the program's
 * floating-point flags alone, and gives the same results on every processor. */
#ifndef SUPPORT_TIME_NANOSECONDS_H
#define SUPPORT_TIME_NANOSECONDS_H

#include <stdint.h>
#include <time.h>

typedef int64_t nanoseconds;
#define MILLISECOND ((nanoseconds)1000000)
#define SECOND (1000 * MILLISECOND)

static inline nanoseconds nanoseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

static inline nanoseconds earlier(nanoseconds a, nanoseconds b)
{
    return a < b ? a : b;
}

static inline nanoseconds later(nanoseconds a, nanoseconds b)
{
    return a > b ? a : b;
}

static inline double in_seconds(nanoseconds time)
{
    return (double)time / SECOND;
}

#endif
