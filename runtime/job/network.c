#include "runtime/job/network.h"

#include "runtime/job/agreement.h"
#include "runtime/job/reachability.h"
#include "support/settings/site_settings.h"
#include "support/system/headroom.h"
#include "transport/network/ucx_log.h"
#include "transport/network/ucx_shim.h"
#include "transport/shared_memory/inbox_shim.h"

#include <stdio.h>
#include <stdlib.h>

/* Over TCP, two ranks that send to each other at once connect twice. */
enum { UCX_DESCRIPTORS = 16, DESCRIPTORS_A_TCP_PEER = 2 };

#define LOCKED_FOR_RDMA (1024 * MIB)

static interfaces own_interfaces;

void network_survey(job *self, network_facts *mine)
{
    own_interfaces = interfaces_find(self->host.interfaces);
    for (int i = 0; i < own_interfaces.count; i++) {
        const ip_interface *one = &own_interfaces.list[i];
        mine->addresses[i] = one->address;
        mine->subnets += (uint32_t)hash_word(0, one->address & one->mask);
    }
    mine->free_descriptors = (uint32_t)smaller(free_descriptors(), UINT32_MAX);
    mine->fabric_needs_host = self->host.fabric_needs_host;
    ucx_log_hold();
    mine->may_use_rdma = ucx_may_use_rdma();
    ucx_log_release();
    mine->hears_of_unmaps = ucx_hears_of_unmaps();
    mine->may_lock_memory = !mine->may_use_rdma || may_lock(LOCKED_FOR_RDMA);
}

/* An address that another machine has too, as docker0's, leads back to this one. Nodes with all the
 * same addresses are containers on one machine. */
static void choose_interfaces(job *self, const network_facts *all, const layout *world)
{
    const network_facts *mine = &all[self->bootstrap.rank];
    for (int node = 0; node < world->nodes.count; node++) {
        const network_facts *other = &all[part_members(&world->nodes, node)[0]];
        if (node == world->nodes.part_of[self->bootstrap.rank] ||
            memcmp(other->addresses, mine->addresses, sizeof mine->addresses) == 0)
            continue;
        for (int i = 0; i < MOST_INTERFACES; i++)
            interfaces_drop(&own_interfaces, other->addresses[i]);
    }
    ucx_keep_to(&own_interfaces, self->localities[self->bootstrap.rank].numa);
}

/* Returns the first rank that may lock too little memory for RDMA, or NOBODY. RDMA locks each
 * buffer that it moves, and UCX ends a process that may not. */
static int rank_short_of_locked_memory(const network_facts *all, const layout *world)
{
    for (int rank = 0; rank < world->size; rank++)
        if (!all[rank].may_lock_memory)
            return rank;
    return NOBODY;
}

static coll_status check_locked_memory(const network_facts *all, const layout *world)
{
    int rank = rank_short_of_locked_memory(all, world);
    if (world->nodes.count == 1 || rank == NOBODY)
        return COLL_OK;
    return fail(COLL_ERROR_SYSTEM,
                "rank %d may lock too little memory for RDMA. Set ulimit -l unlimited", rank);
}

static link_kind likely_link(const network_facts *all, const layout *world)
{
    for (int rank = 0; rank < world->size; rank++)
        if (all[rank].may_use_rdma || all[rank].fabric_needs_host)
            return LINK_RDMA;
    return LINK_TCP;
}

/* Returns why the host is the better transport between nodes, or NULL if it is not. */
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

/* Fails unless each rank has enough free file descriptors: `times` * (`fixed` + what its remote
 * peers need). */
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

/* Records why this transport was chosen. Rank 0 prints that if `outcome` is set; otherwise only
 * "collinfo doctor" shows it. */
static void explain_transport(job *self, const char *outcome, const char *reason)
{
    snprintf(self->transport_reason, sizeof self->transport_reason, "%s", reason);
    if (outcome && self->bootstrap.rank == 0)
        say("%s: %s", outcome, reason);
}

static coll_status open_quietly(job *self, ucx_options options, shim **opened)
{
    ucx_log_hold();
    coll_status status = ucx_shim_open(options, opened);
    const char *logged = ucx_log_release();
    if (logged && status != COLL_OK)
        explain_failure("%s (%s)", coll_error_message(), logged);
    else if (logged && self->bootstrap.rank == 0 && !options.watchful)
        say("UCX warns: %s", logged);
    return status;
}

static coll_status open_ucx(job *self, const network_facts *all, const layout *world)
{
    ucx_options options = {.peers = world->size,
                           .one_node = world->nodes.count == 1 && !self->has_containers,
                           .tcp_only = true,
                           .never_blocks = self->settings.timeout > 0,
                           .no_single_copy = !self->services.single_copy};
    for (int rank = 0; rank < world->size; rank++)
        options.tcp_only &= !all[rank].may_use_rdma;
    if (self->avoids_rdma && check_locked_memory(all, world) != COLL_OK) {
        options.no_rdma = options.tcp_only = true;
        explain_transport(self, "messages go over TCP", coll_error_message());
    }
    network_link link = {options.tcp_only ? LINK_TCP : LINK_RDMA};
    bool probes = world->nodes.count > 1 && self->settings.transport == TRANSPORT_AUTOMATIC;
    coll_status status = probes ? reachability_check(self, all, world, options, &link) : COLL_OK;
    if (status != COLL_OK)
        return status;

    status = open_quietly(self, options, &self->services.shim);
    status = agree_on_addresses(self, status, self->services.shim);
    if (status != COLL_OK && self->services.shim) {
        self->services.shim->close(self->services.shim);
        self->services.shim = NULL;
    }
    if (status != COLL_OK)
        return status;
    policy_adopt_link(&self->policy, link);
    if (link.kind == LINK_RDMA && self->services.memory_manager)
        ucx_shim_set_lasting_memory(self->services.shim,
                                    pool_address(&self->pool, pool_arena(&self->pool, 0).start),
                                    self->pool.arenas * self->pool.arena_bytes);
    return COLL_OK;
}

static coll_status open_host(job *self, const char *reason, bool is_said)
{
    explain_transport(self, is_said ? "the host MPI carries libcoll's messages" : NULL, reason);
    return self->host.open_shim(&self->services.shim);
}

static coll_status open_either(job *self, const network_facts *all, const layout *world)
{
    const char *advantage = hosts_advantage(all, world);
    if (advantage)
        return open_host(self, advantage,
                         self->settings.report && !site_default_in_effect("COLL_REPORT"));
    /* Through the host too, libcoll may connect pairs that the host's collectives would not. */
    coll_status status = check_descriptors(all, world, 0, 1);
    if (status != COLL_OK)
        return status;
    /* UCX must leave half of the descriptors to the program and the host. */
    status = check_descriptors(all, world, UCX_DESCRIPTORS, 2);
    if (status == COLL_OK)
        status = check_locked_memory(all, world);
    if (status == COLL_OK)
        status = open_ucx(self, all, world);
    return status == COLL_OK || self->services.has_deserted
               ? status
               : open_host(self, coll_error_message(), true);
}

/* The answer is the same on all ranks, since they agree on the pool's size and on whether all have
 * a pool. */
static bool inboxes_suffice(const job *self, const layout *world)
{
    return world->nodes.count == 1 && self->settings.transport == TRANSPORT_AUTOMATIC &&
           (world->size == 1 || (self->services.memory_manager && self->pool.inbox_bytes));
}

coll_status network_open(job *self, const network_facts *all, const layout *world)
{
    choose_interfaces(self, all, world);
    policy_adopt_link(&self->policy, (network_link){likely_link(all, world)});
    self->avoids_rdma = !getenv("UCX_TLS") && rank_short_of_locked_memory(all, world) != NOBODY;
    if (self->settings.transport == TRANSPORT_HOST)
        return open_host(self, "COLL_TRANSPORT=host", false);
    if (inboxes_suffice(self, world))
        return agree_on_status(self,
                               inbox_shim_open(&self->pool, world->size,
                                               self->services.single_copy ? self->localities : NULL,
                                               &self->services.shim));
    return self->host.open_shim && self->settings.transport == TRANSPORT_AUTOMATIC
               ? open_either(self, all, world)
               : open_ucx(self, all, world);
}

/* The channel's UCX shim keeps to the network, as UCX's shared memory cannot outlive a peer. */
coll_status network_open_control_channel(job *self, shim **opened)
{
    shim *jobs = self->services.shim;
    if (!jobs->has_connections && !jobs->calls_host) {
        *opened = jobs;
        return COLL_OK;
    }
    ucx_options options = {.peers = self->bootstrap.size,
                           .watchful = true,
                           .never_blocks = true,
                           .no_rdma = self->avoids_rdma};
    coll_status status = open_quietly(self, options, opened);
    status = agree_on_addresses(self, status, *opened);
    if (status != COLL_OK && *opened)
        (*opened)->close(*opened);
    return status;
}
