#include "runtime/job/job_start.h"

#include "heap/process_heap.h"
#include "runtime/diagnosis/control_channel.h"
#include "runtime/diagnosis/deaths.h"
#include "runtime/diagnosis/log_queries.h"
#include "runtime/diagnosis/watchdog.h"
#include "runtime/job/agreement.h"
#include "runtime/job/fingerprints.h"
#include "runtime/job/meeting.h"
#include "runtime/job/network.h"
#include "runtime/measuring/budget.h"
#include "runtime/profile/profile.h"
#include "runtime/progress/messages.h"
#include "runtime/teams/team.h"
#include "runtime/teams/team_making.h"
#include "runtime/waiting/helper.h"
#include "support/settings/site_settings.h"
#include "support/system/headroom.h"
#include "support/system/memcheck.h"
#include "support/system/whole_file.h"
#include "topology/layout_image.h"
#include "transport/shared_memory/liveness.h"
#include "transport/shared_memory/single_copy.h"

#include <stdlib.h>
#include <unistd.h>

/* What each rank tells the others before it sets anything up. */
typedef struct hello {
    locality locality;
    fingerprints fingerprints;
    int *probe;    /* an address on which a neighbour tries a single copy */
    int pool_file; /* a descriptor that the neighbour tries to open */
} hello;

/* What each rank tells the others once it has tried to join its node's pool. */
typedef struct readiness {
    network_facts network;
    uint32_t slot_limit;
    bool single_copy, has_pool, reaches_heaps, heap_serves_malloc;
} readiness;

static coll_status look_around(job *self, hello *mine)
{
    coll_status status = settings_read(&self->settings);
    if (status == COLL_OK)
        status = policy_load(&self->settings, self->host.site_table, self->host.open_shim != NULL,
                             &self->policy);
    /* A site's default that does not suit this job or user must not stop it. */
    if (!self->host.open_shim && site_default_in_effect("COLL_TRANSPORT") &&
        self->settings.transport == TRANSPORT_HOST)
        self->settings.transport = TRANSPORT_AUTOMATIC;
    if (status == COLL_OK && self->settings.tune && self->bootstrap.rank == 0 &&
        !site_default_in_effect("COLL_TUNE") && whole_file_check(self->settings.tune) != COLL_OK)
        status = fail(COLL_ERROR_SETTING, "COLL_TUNE: %s", coll_error_message());
    if (status == COLL_OK && self->settings.transport == TRANSPORT_HOST && !self->host.open_shim)
        status = fail(COLL_ERROR_SETTING, "COLL_TRANSPORT=host: this program has no host MPI");
    if (status == COLL_OK && self->bootstrap.size > SHIM_RANKS)
        status = fail(COLL_ERROR_ARGUMENT, "a job may have at most %d ranks", SHIM_RANKS);
    if (status == COLL_OK)
        status = locality_discover(&mine->locality);
    mine->fingerprints = fingerprints_of(&self->policy);
    return status;
}

/* Writes the localities of all ranks, and after them an image of the world's layout. */
static bool describe_world(job *self, void *memory, void *context)
{
    const hello *all = context;
    int size = self->bootstrap.size;
    locality *places = memory;
    for (int rank = 0; rank < size; rank++)
        places[rank] = all[rank].locality;
    layout *world = layout_create(places, NULL, size);
    if (!world)
        return false;
    layout_mark_crowded(world, places);
    layout_image_write(places + size, world);
    layout_release(world);
    return true;
}

static coll_status lay_out_world(job *self, const hello *all, layout **world)
{
    int size = self->bootstrap.size;
    locality *places =
        work_out_once_a_node(self, (size_t)size * sizeof *places + layout_image_bytes(size), true,
                             describe_world, (void *)all);
    self->services.localities = self->localities = places;
    if (!places || !(*world = layout_of_image(places + size, places)))
        return fail_for_memory();
    return COLL_OK;
}

static size_t pool_bytes(job *self, const layout *world)
{
    int neighbours = part_size(&world->nodes, world->nodes.part_of[self->bootstrap.rank]);
    return world->size == 1                        ? 0
           : self->settings.pool == POOL_AUTOMATIC ? pool_usual_bytes(neighbours)
                                                   : self->settings.pool;
}

/* Every rank maps its node's whole pool. If that would take much of a limited address space, the
 * start fails, so that the host serves the program and the program keeps the room. */
static coll_status check_room_for_pool(job *self, const layout *world)
{
    enum { SHARE = 8 };
    size_t room = free_memory_under(RLIMIT_AS);
    if (!self->host.open_shim || pool_bytes(self, world) <= room / SHARE)
        return COLL_OK;
    return fail(COLL_ERROR_SYSTEM,
                "the limit on address space (ulimit -v) leaves %zu MiB, and the node's pool would "
                "take %zu of them. Set COLL_POOL to at most %zuM",
                room / MIB, pool_bytes(self, world) / MIB, room / SHARE / MIB);
}

/* Attaches to the pool, and tries single copies and shared heaps. A job can do without them, so
 * failures show only in `mine`. */
static void join_node(job *self, const hello *all, const meeting *met, const layout *world,
                      readiness *mine)
{
    int rank = self->bootstrap.rank, node = world->nodes.part_of[rank],
        count = part_size(&world->nodes, node);
    const int *ranks = part_members(&world->nodes, node);
    const hello *next = &all[ranks[(world->local_index[rank] + 1) % count]];
    size_t bytes = pool_bytes(self, world);
    int probe;
    mine->single_copy = met->knows_processes &&
                        single_copy_read(next->locality.pid, &probe, next->probe, sizeof probe) &&
                        single_copy_write(next->locality.pid, next->probe, &probe, sizeof probe);
    coll_status status =
        bytes == 0 ? COLL_OK
                   : pool_attach(&self->pool, met->pool_file, bytes, world->local_index[rank],
                                 count, all[rank].locality.numa);
    if (bytes && status == COLL_OK && !memory_manager_open(&self->memory_manager, &self->pool))
        status = fail_for_memory();
    mine->has_pool = status == COLL_OK;
    /* A window onto a peer's heap takes more address space than a limit (ulimit -v) would leave. */
    mine->reaches_heaps = mine->has_pool && bytes && met->knows_processes &&
                          !memcheck_is_running() && free_memory_under(RLIMIT_AS) == SIZE_MAX &&
                          (count == 1 || heap_windows_may_open(next->locality.pid, next->pool_file,
                                                               met->pool_file)) &&
                          heap_windows_open(&self->heap_windows, &self->pool, count);
    mine->heap_serves_malloc = process_heap_serves_malloc();
    mine->slot_limit = mine->has_pool ? (uint32_t)memory_manager_slot_limit(&self->pool) : 0;
}

static void adopt_common_abilities(job *self, const readiness *all)
{
    int first_without_pool = NOBODY;
    self->services.single_copy = true;
    self->services.slot_limit = SIZE_MAX;
    bool reach_heaps = true, heaps_serve_malloc = true;
    for (int rank = self->bootstrap.size - 1; rank >= 0; rank--) {
        self->services.single_copy &= all[rank].single_copy;
        reach_heaps &= all[rank].reaches_heaps;
        heaps_serve_malloc &= all[rank].heap_serves_malloc;
        self->services.slot_limit = smaller(self->services.slot_limit, all[rank].slot_limit);
        if (!all[rank].has_pool)
            first_without_pool = rank;
    }
    self->services.heap_windows = reach_heaps ? &self->heap_windows : NULL;
    self->services.sharing = !reach_heaps         ? NO_BUFFERS_SHARED
                             : heaps_serve_malloc ? MOST_BUFFERS_SHARED
                                                  : SOME_BUFFERS_SHARED;
    self->services.memory_manager = self->services.slot_limit ? &self->memory_manager : NULL;
    if (first_without_pool == self->bootstrap.rank)
        say("rank %d (%s) has no shared memory, so all teams use messages alone: %s",
            first_without_pool, self->localities[first_without_pool].hostname,
            coll_error_message());
}

/* Copies each rank's network facts out of its readiness, into an array of their own. */
static bool list_network_facts(job *self, void *memory, void *context)
{
    const readiness *all = context;
    for (int rank = 0; rank < self->bootstrap.size; rank++)
        ((network_facts *)memory)[rank] = all[rank].network;
    return true;
}

static coll_status connect_ranks(job *self, const hello *all, const meeting *met, layout **world)
{
    coll_status status = lay_out_world(self, all, world);
    if (self->services.has_deserted)
        return status;
    if (status == COLL_OK)
        status = check_room_for_pool(self, *world);
    readiness mine;
    memset(&mine, 0, sizeof mine);
    if (status == COLL_OK)
        join_node(self, all, met, *world, &mine);
    network_survey(self, &mine.network);
    const void *others;
    coll_status agreed = agree_on_parts(self, status, &mine, sizeof mine, false, &others);
    if (agreed != COLL_OK || status != COLL_OK)
        return agreed;
    adopt_common_abilities(self, others);
    const network_facts *facts =
        work_out_once_a_node(self, (size_t)self->bootstrap.size * sizeof *facts, false,
                             list_network_facts, (void *)others);
    return facts ? network_open(self, facts, *world) : COLL_ERROR_MEMORY;
}

/* Without COLL_TIMEOUT, a job can do without the control channel, and then only says so. */
static coll_status start_watchdog(job *self)
{
    shim *channel = NULL;
    coll_status status = network_open_control_channel(self, &channel);
    if (status == COLL_OK)
        control_channel_open(channel, self->bootstrap.rank, self->bootstrap.size);
    else if (self->settings.timeout > 0 || self->services.has_deserted ||
             status == COLL_ERROR_MEMORY)
        return status;
    else if (self->bootstrap.rank == 0)
        say("ranks will not hear of deaths and timeouts on other nodes: %s", coll_error_message());
    status = self->policy.has_host ||
                     deaths_open(self->world, self->services.memory_manager ? &self->pool : NULL)
                 ? COLL_OK
                 : fail_for_memory();
    if (status == COLL_OK && !watchdog_start())
        status = fail(COLL_ERROR_SYSTEM, "cannot start the watchdog thread");
    return agree_on_status(self, status);
}

static coll_status make_world(job *self, layout *world)
{
    int rank = self->bootstrap.rank;
    backoff_choose((backoff_options){self->settings.wait, self->host.wait,
                                     self->localities[rank].crowded, self->host.progress,
                                     self->services.shim});
    host_polls_start(self->host.progress, log_queries_serve);
    budget_open(self->settings.tune != NULL);
    helper_prepare(&self->services,
                   core_list_pick(self->settings.helper_cores, world->local_index[rank]),
                   self->localities[rank].crowded);
    if (self->services.memory_manager && !self->policy.has_host)
        liveness_show(&self->pool);
    messages_open(&self->services, rank);
    coll_status status =
        team_create_laid_out(&self->services, world, &self->bootstrap, &self->world);
    if (status != COLL_OK)
        return status;
    directory_drop_passing_entries(&self->directory);
    coll_team_set_name(self->world, "the world");
    log_queries_open(self->world);
    /* A peer's first send ends only when this rank has accepted its connection, and the program may
     * block in its MPI library until then. */
    if (self->services.shim->has_connections && self->policy.has_host)
        helper_note_network_use(self->services.shim);
    if ((self->settings.timeout > 0 || !self->policy.has_host) && self->bootstrap.size > 1)
        status = start_watchdog(self);
    if (status != COLL_OK || !settings_need_profile(&self->settings))
        return status;
    status = profile_open(self->world, self->host.name);
    return status == COLL_OK ? status : job_desert(self, status);
}

coll_status job_set_up(job *self)
{
    static int probe;
    if (self->bootstrap.size > 1)
        single_copies_permit();
    hello mine;
    const hello *all = NULL;
    layout *world = NULL;
    memset(&mine, 0, sizeof mine);
    mine.probe = &probe;
    meeting met;
    coll_status own = look_around(self, &mine),
                status = meet_node(self, self->settings.pool != 0, &met);
    mine.locality.node = met.node;
    mine.pool_file = met.pool_file;
    if (status == COLL_OK)
        status = agree_on_parts(self, own, &mine, sizeof mine, false, (const void **)&all);
    for (int rank = 1; status == COLL_OK && rank < self->bootstrap.size; rank++)
        status = fingerprints_compare(&all[0].fingerprints, &all[rank].fingerprints, rank);
    if (status == COLL_OK)
        status = connect_ranks(self, all, &met, &world);
    if (met.pool_file >= 0)
        close(met.pool_file);
    if (status == COLL_OK)
        return make_world(self, world);
    layout_release(world);
    return status;
}
