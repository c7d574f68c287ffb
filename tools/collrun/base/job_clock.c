#include "tools/collrun/base/job_clock.h"

#include "support/time/running_clock.h"

#include <math.h>

static running_clock running;
static bool paused;

double job_clock_now(void)
{
    return paused ? running.seconds : running_clock_read(&running);
}

void job_clock_pause(void)
{
    job_clock_now();
    paused = true;
}

void job_clock_resume(void)
{
    paused = false;
}

void job_clock_watch(events *round, double time)
{
    if (time > 0 && !paused)
        events_wake_by(round, seconds_now() + fmin(time - job_clock_now(), RUNNING_CLOCK_TICK));
}
