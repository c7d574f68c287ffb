#include "runtime/network.h"

#include "runtime/agreement.h"
#include "runtime/reachability.h"
#include "support/headroom.h"
#include "transport/network/ucx_log.h"
#include "transport/network/ucx_shim.h"

/* Over TCP, two ranks that send to each other at once connect twice. */
enum { UCX_DESCRIPTORS = 16, DESCRIPTORS_A_TCP_PEER = 2 };

static interfaces own_interfaces;

void network_survey(network_facts *mine)
{
    own_interfaces = interfaces_find(the_job.host.interfaces);
    for (int i = 0; i < own_interfaces.count; i++) {
        const ip_interface *one = &own_interfaces.list[i];
        mine->addresses[i] = one->address;
        mine->subnets += (uint32_t)hash_word(0, one->address & one->mask);
    }
    mine->free_descriptors = (uint32_t)smaller(free_descriptors(), UINT32_MAX);
    mine->fabric_needs_host = the_job.host.fabric_needs_host;
    ucx_log_hold();
    mine->may_use_rdma = ucx_may_use_rdma();
    ucx_log_release();
    mine->hears_of_unmaps = ucx_hears_of_unmaps();
}

/* An address that another machine has too, as docker0's, leads back to this one. Nodes with all the
 * same addresses are containers on one machine. */
static void choose_interfaces(const network_facts *all, const layout *world)
{
    const network_facts *mine = &all[the_job.bootstrap.rank];
    for (int node = 0; node < world->nodes.count; node++) {
        const network_facts *other = &all[part_members(&world->nodes, node)[0]];
        if (node == world->nodes.part_of[the_job.bootstrap.rank] ||
            memcmp(other->addresses, mine->addresses, sizeof mine->addresses) == 0)
            continue;
        for (int i = 0; i < MOST_INTERFACES; i++)
            interfaces_drop(&own_interfaces, other->addresses[i]);
    }
    ucx_keep_to(&own_interfaces);
}

/* What makes the host the better way between nodes, or NULL. */
static const char *hosts_advantage(const network_facts *all, const layout *world)
{
    for (int rank = 0; world->nodes.count > 1 && rank < world->size; rank++) {
        if (all[rank].fabric_needs_host)
            return "a node has a fabric that UCX does not drive";
        if (all[rank].may_use_rdma && !all[rank].hears_of_unmaps)
            return "UCX does not learn of unmapped memory, so it cannot cache RDMA registrations";
    }
    return NULL;
}

/* Fails unless each rank has so many times what its peers and `fixed` more would take. */
static coll_status check_descriptors(const network_facts *all, const layout *world, size_t fixed,
                                     size_t times)
{
    size_t a_peer = 0;
    for (int rank = 0; rank < world->size; rank++)
        if (!all[rank].may_use_rdma)
            a_peer = DESCRIPTORS_A_TCP_PEER;
    for (int rank = 0; rank < world->size; rank++) {
        int remote = world->size - part_size(&world->nodes, world->nodes.part_of[rank]);
        size_t wanted = times * (fixed + a_peer * (size_t)remote);
        if (all[rank].free_descriptors < wanted)
            return fail(COLL_ERROR_SYSTEM,
                        "the limit on open files (ulimit -n) leaves rank %d with %u, and libcoll "
                        "wants %zu",
                        rank, all[rank].free_descriptors, wanted);
    }
    return COLL_OK;
}

static coll_status open_ucx(const network_facts *all, const layout *world)
{
    ucx_options options = {.peers = world->size,
                           .one_node = world->nodes.count == 1,
                           .tcp_only = true,
                           .never_blocks = the_job.settings.timeout > 0,
                           .no_single_copy = !the_job.single_copy};
    for (int rank = 0; rank < world->size; rank++)
        options.tcp_only &= !all[rank].may_use_rdma;
    bool probes = !options.one_node && the_job.settings.transport == TRANSPORT_AUTOMATIC;
    coll_status status = probes ? reachability_check(all, world, options) : COLL_OK;
    if (status != COLL_OK)
        return status;

    ucx_log_hold();
    status = ucx_shim_open(options, &the_job.shim);
    const char *logged = ucx_log_release();
    if (logged && status != COLL_OK)
        explain_failure("%s (%s)", coll_error_message(), logged);
    else if (logged && the_job.bootstrap.rank == 0)
        say("UCX warns: %s", logged);
    status = agree_on_addresses(status, the_job.shim, &the_job.addresses);
    if (status != COLL_OK && the_job.shim) {
        the_job.shim->close(the_job.shim);
        the_job.shim = NULL;
    }
    return status;
}

static coll_status open_host(const char *reason)
{
    if (reason && the_job.bootstrap.rank == 0)
        say("the host MPI carries libcoll's messages: %s", reason);
    return the_job.host.open_shim(&the_job.shim);
}

static coll_status open_either(const network_facts *all, const layout *world)
{
    const char *advantage = hosts_advantage(all, world);
    if (advantage)
        return open_host(the_job.settings.report ? advantage : NULL);
    /* Through the host too, libcoll may connect pairs that the host's collectives would not. */
    coll_status status = check_descriptors(all, world, 0, 1);
    if (status != COLL_OK)
        return status;
    /* UCX leaves half of them to the program and the host. */
    status = check_descriptors(all, world, UCX_DESCRIPTORS, 2);
    if (status == COLL_OK)
        status = open_ucx(all, world);
    return status == COLL_OK || job_is_out_of_step() ? status : open_host(coll_error_message());
}

coll_status network_open(const network_facts *all, const layout *world)
{
    choose_interfaces(all, world);
    if (the_job.settings.transport == TRANSPORT_HOST)
        return open_host(NULL);
    return the_job.host.open_shim && the_job.settings.transport == TRANSPORT_AUTOMATIC
               ? open_either(all, world)
               : open_ucx(all, world);
}
