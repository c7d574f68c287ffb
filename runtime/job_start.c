/* Starting a job: ranks trade their localities and settings, then set up the pool and the shim. */
#include "runtime/agreement.h"
#include "runtime/backoff.h"
#include "runtime/diagnosis/watchdog.h"
#include "runtime/network.h"
#include "runtime/team.h"
#include "support/float_mode.h"
#include "support/headroom.h"
#include "transport/shared_memory/single_copy.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct hello {
    locality locality;
    fingerprints fingerprints;
    int *probe; /* for a neighbour to try a single copy on */
    int pool_file;
} hello;

typedef struct readiness {
    network_facts network;
    bool single_copy, has_pool;
} readiness;

static coll_status look_around(hello *mine)
{
    coll_status status = settings_read(&the_job.settings);
    if (status == COLL_OK)
        status = policy_load(&the_job.settings, the_job.host.site_table,
                             the_job.host.open_shim != NULL, &the_job.policy);
    if (status == COLL_OK && the_job.settings.transport == TRANSPORT_HOST &&
        !the_job.host.open_shim)
        status = fail(COLL_ERROR_SETTING, "COLL_TRANSPORT=host: this program has no host MPI");
    if (status == COLL_OK && the_job.bootstrap.size > SHIM_RANKS)
        status = fail(COLL_ERROR_ARGUMENT, "a job may have at most %d ranks", SHIM_RANKS);
    if (status == COLL_OK)
        status = locality_discover(&mine->locality);
    mine->fingerprints = fingerprints_of_job();
    return status;
}

static coll_status lay_out_world(const hello *all, layout **world)
{
    int size = the_job.bootstrap.size;
    if (!(the_job.localities = malloc((size_t)size * sizeof(locality))))
        return fail_for_memory();
    for (int rank = 0; rank < size; rank++)
        the_job.localities[rank] = all[rank].locality;
    if (!(*world = layout_create(the_job.localities, NULL, size)))
        return fail_for_memory();
    layout_mark_crowded(*world, the_job.localities);
    backoff_choose(the_job.localities[the_job.bootstrap.rank].crowded);
    return COLL_OK;
}

static size_t pool_bytes(const layout *world)
{
    int neighbours = part_size(&world->nodes, world->nodes.part_of[the_job.bootstrap.rank]);
    return world->size == 1                          ? 0
           : the_job.settings.pool == POOL_AUTOMATIC ? pool_usual_bytes(neighbours)
                                                     : the_job.settings.pool;
}

/* Every rank maps its node's whole pool. A host can do without, so the program keeps the room. */
static coll_status check_room_for_pool(const layout *world)
{
    enum { SHARE = 8 };
    size_t room = free_memory_under(RLIMIT_AS);
    if (!the_job.host.open_shim || pool_bytes(world) <= room / SHARE)
        return COLL_OK;
    return fail(COLL_ERROR_SYSTEM,
                "the limit on address space (ulimit -v) leaves %zu MiB, and the node's pool would "
                "take %zu of them. Set COLL_POOL to at most %zuM",
                room / MIB, pool_bytes(world) / MIB, room / SHARE / MIB);
}

/* Neither a pool nor single copies are needed, so their failures only show in the result. */
static void join_node(const hello *all, const layout *world, readiness *mine)
{
    int rank = the_job.bootstrap.rank, node = world->nodes.part_of[rank],
        count = part_size(&world->nodes, node);
    const int *ranks = part_members(&world->nodes, node);
    const hello *first = &all[ranks[0]],
                *next = &all[ranks[(world->local_index[rank] + 1) % count]];
    size_t bytes = pool_bytes(world);
    int probe;
    mine->single_copy = single_copy_read(next->locality.pid, &probe, next->probe, sizeof probe) &&
                        single_copy_write(next->locality.pid, next->probe, &probe, sizeof probe);
    mine->has_pool = bytes == 0 || pool_attach(&the_job.pool, first->locality.pid, first->pool_file,
                                               bytes, world->local_index[rank], count,
                                               all[rank].locality.numa) == COLL_OK;
}

static void take_stock(const readiness *all)
{
    int first_without_pool = NOBODY;
    the_job.single_copy = true;
    for (int rank = the_job.bootstrap.size - 1; rank >= 0; rank--) {
        the_job.single_copy &= all[rank].single_copy;
        if (!all[rank].has_pool)
            first_without_pool = rank;
    }
    if (first_without_pool == the_job.bootstrap.rank)
        say("rank %d (%s) has no shared memory, so its teams use messages alone: %s",
            first_without_pool, job_locality(first_without_pool)->hostname, coll_error_message());
}

static coll_status connect_ranks(const hello *all, layout **world)
{
    coll_status status = lay_out_world(all, world);
    if (status == COLL_OK)
        status = check_room_for_pool(*world);
    readiness mine, *others;
    memset(&mine, 0, sizeof mine);
    if (status == COLL_OK)
        join_node(all, *world, &mine);
    network_survey(&mine.network);
    coll_status agreed = agree(status, &mine, sizeof mine, (void **)&others);
    if (agreed != COLL_OK || status != COLL_OK)
        return agreed;
    take_stock(others);
    /* Lines up the network's facts, in place. */
    network_facts *facts = (network_facts *)others;
    for (int rank = 0; rank < the_job.bootstrap.size; rank++)
        memmove(&facts[rank], &others[rank].network, sizeof *facts);
    status = network_open(facts, *world);
    free(others);
    return status;
}

static coll_status set_up(void)
{
    static int probe;
    hello mine, *all;
    layout *world = NULL;
    memset(&mine, 0, sizeof mine);
    mine.probe = &probe;
    mine.pool_file = pool_file_create();
    coll_status status = agree(look_around(&mine), &mine, sizeof mine, (void **)&all);
    for (int rank = 1; status == COLL_OK && rank < the_job.bootstrap.size; rank++)
        status = fingerprints_compare(&all[0].fingerprints, &all[rank].fingerprints, rank);
    if (status == COLL_OK)
        status = connect_ranks(all, &world);
    free(all);
    if (mine.pool_file >= 0)
        close(mine.pool_file);
    if (status == COLL_OK)
        return team_create_world(world, &the_job.world);
    layout_release(world);
    return status;
}

coll_status job_start(const bootstrap *start, const job_host *host, coll_team **world)
{
    if (the_job.running)
        return fail(COLL_ERROR_STATE, "libcoll is running already");
    the_job = (job){.running = true, .bootstrap = *start, .host = host ? *host : (job_host){0}};
    float_mode programs = float_mode_reset();
    coll_status status = set_up();
    if (status == COLL_OK)
        team_set_name(the_job.world, "the world");
    if (status == COLL_OK && the_job.settings.timeout > 0 && start->size > 1)
        status = watchdog_start();
    float_mode_restore(&programs);
    if (status != COLL_OK) {
        job_dismantle();
        return status;
    }
    if (start->rank == 0)
        settings_warn_of_strangers();
    *world = the_job.world;
    return COLL_OK;
}
