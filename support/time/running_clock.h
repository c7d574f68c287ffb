/* A clock for timeouts, which leaves out the time for which the process was stopped or frozen.
 * Nothing tells a process when it was stopped, so a long gap between readings is taken for a stop.
 * The code is inline because the preloaded library links nothing but libc. */
#ifndef SUPPORT_TIME_RUNNING_CLOCK_H
#define SUPPORT_TIME_RUNNING_CLOCK_H

#include "support/basics.h"

/* Whoever waits for a deadline reads the clock at least this often. */
#define RUNNING_CLOCK_TICK 0.05

/* Starts zeroed. For one thread. */
typedef struct running_clock {
    double seconds, read_at;
} running_clock;

/* The first reading is that of seconds_now(). A stop of any length adds at most two ticks. */
static inline double running_clock_read(running_clock *clock)
{
    double now = seconds_now(), gap = now - clock->read_at, longest = 2 * RUNNING_CLOCK_TICK;
    clock->read_at = now;
    clock->seconds += gap < longest || clock->seconds == 0 ? gap : longest;
    return clock->seconds;
}

#endif
