/* The cost model's latency and bandwidth, from exchanges between two nodes. */
#include "algorithms/registry.h"
#include "tools/colltune/colltune.h"

#include <math.h>

/* On two ranks, a ring allgather is one message each way. */
static double time_exchange(const communicator *pair, size_t bytes, double seconds)
{
    return time_call(pair, ALLGATHER, bytes, (configuration){&allgather_ring}, seconds);
}

void fit_network(const communicator *world, double seconds, double *latency, double *bandwidth)
{
    communicator pair = scope_communicator(world, 2, 1);
    double fit[2] = {0};
    if (pair.team) {
        fit[0] = time_exchange(&pair, 8, seconds / 4);
        /* Use messages no longer than it takes to tell the bandwidth from the latency. */
        for (size_t bytes = 64 * KIB; bytes <= MIB; bytes *= 4) {
            double time = time_exchange(&pair, bytes, seconds / 4);
            fit[1] = (double)bytes / fmax(time - fit[0], time / 10);
            if (time > seconds / 8)
                break;
        }
    }
    backend_free(&pair);
    communicator_share(world, fit, sizeof fit);
    *latency = fit[0];
    *bandwidth = fit[1];
}
