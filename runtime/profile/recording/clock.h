/* A clock that reads alike on all ranks. */
#ifndef RUNTIME_PROFILE_RECORDING_CLOCK_H
#define RUNTIME_PROFILE_RECORDING_CLOCK_H

#include "runtime/state/team_state.h"
#include "support/time/nanoseconds.h"

extern nanoseconds clock_offset __attribute__((visibility("hidden")));

static inline nanoseconds clock_now(void)
{
    return nanoseconds_now() - clock_offset;
}

/* Sets each node's clock to the first's, within a network latency. From then on they drift apart
 * only as far as NTP lets them. All ranks call it together. */
coll_status clock_agree(coll_team *world);

#endif
