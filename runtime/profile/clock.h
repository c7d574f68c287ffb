/* A clock that reads alike on all ranks, in nanoseconds. The profile reckons in whole numbers,
 * which leaves the program's floating-point flags alone, and comes out the same on every processor.
 */
#ifndef RUNTIME_PROFILE_CLOCK_H
#define RUNTIME_PROFILE_CLOCK_H

#include "runtime/progress/team_state.h"

typedef int64_t nanoseconds;
#define MILLISECOND ((nanoseconds)1000000)
#define SECOND (1000 * MILLISECOND)

extern nanoseconds clock_offset __attribute__((visibility("hidden")));

static inline nanoseconds clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec - clock_offset;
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

/* Sets each node's clock to the first's, within a network latency. From then on they drift apart
 * only as far as NTP lets them. All ranks call it together. */
coll_status clock_agree(coll_team *world);

#endif
