#include "runtime/job/reachability.h"

#include "runtime/job/agreement.h"
#include "support/time/running_clock.h"
#include "transport/network/ucx_log.h"
#include "transport/network/ucx_probe.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

/* Without a host to take over, giving up ends the job, so it is worth waiting longer. */
enum { HOSTED_SECONDS = 3, NATIVE_SECONDS = 15, NAP_MICROSECONDS = 50 };
/* After its own failure a leader still answers for this long, so that it is not blamed itself. */
#define LINGER_SECONDS 0.2

typedef struct neighbours {
    int ranks[PROBE_TARGETS], count;
} neighbours;

static int leader_of(const layout *world, int node)
{
    return part_members(&world->nodes, node)[0];
}

/* With a step of 1, returns the leaders that this one tries; with -1, those that try this one. */
static neighbours neighbours_of(job *self, const network_facts *all, const layout *world, int step)
{
    int rank = self->bootstrap.rank, nodes = world->nodes.count, node = world->nodes.part_of[rank];
    neighbours found = {0};
    for (int distance = 1; distance < nodes; distance++) {
        int other = leader_of(world, (node + nodes + step * distance) % nodes);
        bool alike = all[other].subnets == all[rank].subnets;
        if (distance == 1 || alike)
            found.ranks[found.count++] = other;
        if (alike)
            break;
    }
    return found;
}

static probe_state run_probe(job *self, int sources, int seconds)
{
    running_clock clock = {0};
    double deadline = running_clock_read(&clock) + seconds;
    for (;;) {
        probe_state state = ucx_probe_progress();
        double now = running_clock_read(&clock);
        if ((state.unreached < 0 && state.sources_done >= sources) || now > deadline)
            return state;
        if (state.failure && deadline > now + LINGER_SECONDS)
            deadline = now + LINGER_SECONDS;
        /* Another leader may still need this rank's MPI library to finish the exchange of
         * addresses. */
        if (self->host.progress)
            self->host.progress(false);
        /* A yield would lose the core for a whole time slice to ranks that spin in the host. */
        if (!state.moved)
            usleep(NAP_MICROSECONDS);
    }
}

static coll_status try_neighbours(job *self, const network_facts *all, const layout *world,
                                  const char *addresses, size_t each, int seconds)
{
    neighbours targets = neighbours_of(self, all, world, 1);
    ucx_log_hold();
    for (int i = 0; i < targets.count; i++)
        ucx_probe_add_target(addresses + (size_t)targets.ranks[i] * each);
    probe_state state = run_probe(self, neighbours_of(self, all, world, -1).count, seconds);
    const char *logged = ucx_log_release();
    /* A leader that has failed to reach this one reports that itself. */
    if (state.unreached < 0)
        return COLL_OK;
    if (state.failure || logged)
        explain_failure("%s", logged ? logged : state.failure);
    else
        explain_failure("no answer in %d s", seconds);
    return fail(COLL_ERROR_SYSTEM,
                "UCX on %s does not reach %s (%s). Set UCX_NET_DEVICES to devices that connect the "
                "nodes",
                self->localities[self->bootstrap.rank].hostname,
                self->localities[targets.ranks[state.unreached]].hostname, coll_error_message());
}

static void find_slowest(const network_link *by_rank, const layout *world, network_link *slowest)
{
    link_kind kind = ANY_LINK;
    for (int node = 0; node < world->nodes.count; node++) {
        const network_link *one = &by_rank[leader_of(world, node)];
        kind = kind == LINK_TCP || !one->kind ? kind : one->kind;
        slowest->latency = fmax(slowest->latency, one->latency);
        if (one->bandwidth > 0 && (slowest->bandwidth == 0 || one->bandwidth < slowest->bandwidth))
            slowest->bandwidth = one->bandwidth;
    }
    slowest->kind = kind ? kind : slowest->kind;
    memcpy(slowest->device, by_rank->device, sizeof slowest->device);
}

static coll_status agree_on_link(job *self, coll_status reached, const layout *world,
                                 network_link *slowest)
{
    network_link mine;
    memset(&mine, 0, sizeof mine);
    if (reached == COLL_OK && world->local_index[self->bootstrap.rank] == 0)
        ucx_probe_describe(&mine);
    const void *all;
    coll_status status = agree_on_parts(self, reached, &mine, sizeof mine, false, &all);
    if (status == COLL_OK)
        find_slowest(all, world, slowest);
    return status;
}

coll_status reachability_check(job *self, const network_facts *all, const layout *world,
                               ucx_options options, network_link *slowest)
{
    bool leads = world->local_index[self->bootstrap.rank] == 0;
    const void *address = "";
    size_t bytes = 0, each;
    const char *addresses;
    options.connect_seconds = self->host.open_shim ? HOSTED_SECONDS : NATIVE_SECONDS;
    ucx_log_hold();
    coll_status status = leads ? ucx_probe_open(options, &address, &bytes) : COLL_OK;
    const char *logged = ucx_log_release();
    if (status != COLL_OK && logged)
        explain_failure("%s (%s)", coll_error_message(), logged);
    status = agree_on_padded(self, status, address, bytes, false, &addresses, &each);
    if (status == COLL_OK) {
        if (leads)
            status = try_neighbours(self, all, world, addresses, each, options.connect_seconds);
        status = agree_on_link(self, status, world, slowest);
    }
    ucx_log_hold();
    ucx_probe_close();
    ucx_log_release();
    return status;
}
