/* Timing one call, for the figures of the cost model. */
#include "tools/colltune/colltune.h"
#include "tools/measure/statistics.h"

enum { BATCHES = 25 };

double time_call(const communicator *members, collective kind, size_t bytes, configuration how,
                 double seconds)
{
    exercise task = exercise_create(members, kind, bytes);
    batch calls = {{how}};
    double end = communicator_clock(members) + seconds, times[BATCHES];
    calls.calls = batch_calls_within(&task, batch_probe(&task, calls).lap, seconds / (2 * BATCHES));
    size_t count = 0;
    do
        times[count++] = batch_run(&task, &calls).slowest;
    while (count < BATCHES && communicator_clock(members) < end);
    exercise_free(&task);
    /* Take a low percentile: disturbances only add time, and here there is no rival that they would
     * slow too. */
    return percentile(times, count, 10);
}
