/* A clock that reads alike on all ranks, so that their arrivals can be compared. All of the
 * profile's times come from clock_now. profile_open calls clock_agree before the first is taken. */
#ifndef RUNTIME_PROFILE_RECORDING_CLOCK_H
#define RUNTIME_PROFILE_RECORDING_CLOCK_H

#include "runtime/state/team_state.h"
#include "support/time/nanoseconds.h"

extern nanoseconds clock_offset __attribute__((visibility("hidden")));

static inline nanoseconds clock_now(void)
{
    return nanoseconds_now() - clock_offset;
}

/* Sets each node's clock to rank 0's, to within a network latency. From then on the clocks drift
 * apart only as far as NTP lets them. Collective over the job. */
coll_status clock_agree(coll_team *world);

#endif
