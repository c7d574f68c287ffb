/* A clock for timeouts, which leaves out the time for which the process was stopped or frozen. The
 * watchdog, the job's start and collrun use it. Nothing tells a process that it was stopped, so a
 * long gap between two readings counts as a stop. The code is inline because the preloaded library
 * links nothing but libc. */
#ifndef SUPPORT_TIME_RUNNING_CLOCK_H
#define SUPPORT_TIME_RUNNING_CLOCK_H

#include "support/basics.h"

/* Code that waits for a deadline must read the clock at least this often, in seconds. */
#define RUNNING_CLOCK_TICK 0.05

/* Zero it before use. Only one thread may read a given clock. */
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
