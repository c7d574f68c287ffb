#include "mpi/communicators/communicator.h"

#include "mpi/communicators/pending_dups.h"
#include "mpi/communicators/process_topology.h"
#include "mpi/host/bootstrap.h"
#include "mpi/host/errors.h"
#include "runtime/job/job.h"
#include "runtime/state/team_failure.h"
#include "runtime/teams/reservations.h"
#include "runtime/teams/team.h"
#include "runtime/teams/team_making.h"
#include "support/text/last_words.h"

#include <stdio.h>
#include <stdlib.h>

_Atomic(communicator *) communicator_cache[1 << COMMUNICATOR_CACHE_BITS];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static communicator *spare, *made;
/* The records of MPI_COMM_WORLD and MPI_COMM_SELF are not attributes, since finalize would delete
 * those while they are still needed. */
static communicator world, self;
static int keyval;
static MPI_Group world_group;
static bool running; /* from the end of init to the start of finalize's clean-up */
static uint8_t first_gpu_facts;
static _Thread_local free_scope *being_freed;

static void cache(communicator *record)
{
    if (record->team)
        atomic_store_explicit(
            &communicator_cache[handle_hash((uintptr_t)record->handle, COMMUNICATOR_CACHE_BITS)],
            record, memory_order_release);
}

static communicator *take_record(void)
{
    lock_if_threaded(&lock);
    communicator *record = spare;
    if (record) {
        spare = record->next_spare;
    } else if ((record = calloc(1, sizeof *record))) {
        record->handle = MPI_COMM_NULL;
        record->next_made = made;
        made = record;
    }
    unlock_if_threaded(&lock);
    return record;
}

static void empty(communicator *record)
{
    atomic_store_explicit(&record->handle, MPI_COMM_NULL, memory_order_release);
    if (record->team && record != &world)
        team_drop(record->team);
    if (record->edge_team)
        team_drop(record->edge_team);
    record->team = record->edge_team = NULL;
    free(record->blocks);
    free(record->edge_blocks);
    record->blocks = record->edge_blocks = NULL;
}

static int on_delete(MPI_Comm comm, int key, void *value, void *context)
{
    (void)comm, (void)key, (void)context;
    communicator *record = value;
    empty(record);
    lock_if_threaded(&lock);
    record->next_spare = spare;
    spare = record;
    unlock_if_threaded(&lock);
    return MPI_SUCCESS;
}

/* `translated` has room for twice the group's size. */
static void translate_all_ranks(MPI_Group group, int size, MPI_Group into, int *translated)
{
    int *ranks = translated + size;
    for (int rank = 0; rank < size; rank++)
        ranks[rank] = rank;
    PMPI_Group_translate_ranks(group, size, ranks, into, translated);
}

/* Finds the members' ranks in the world; `job_ranks` may be NULL. Returns false if a member belongs
 * to another world, and then does so on every member. */
static bool find_job_ranks(MPI_Comm comm, int size, int *job_ranks)
{
    MPI_Group group, strangers;
    int stranger_count = 0;
    PMPI_Comm_group(comm, &group);
    if (job_ranks) {
        translate_all_ranks(group, size, world_group, job_ranks);
        for (int rank = 0; rank < size; rank++)
            stranger_count += job_ranks[rank] == MPI_UNDEFINED;
    } else if (PMPI_Group_difference(group, world_group, &strangers) == MPI_SUCCESS) {
        PMPI_Group_size(strangers, &stranger_count);
        if (stranger_count)
            PMPI_Group_free(&strangers);
    }
    PMPI_Group_free(&group);
    return stranger_count == 0;
}

static const char no_room[] = "libcoll could not set the communicator up";

/* Makes a team for `comm`, collectively. Returns NULL on success, or else the reason for the
 * report. */
static const char *make_team(MPI_Comm comm, coll_team **team)
{
    bootstrap members = communicator_bootstrap(&comm);
    int *job_ranks = malloc(2 * (size_t)members.size * sizeof *job_ranks);
    const char *refusal = !find_job_ranks(comm, members.size, job_ranks)
                              ? "the communicator has spawned or connected processes"
                          : job_create_team(job_ranks, &members, team) ? no_room
                                                                       : NULL;
    free(job_ranks);
    if (refusal)
        abort_if_out_of_step();
    return refusal;
}

/* Whether this rank counts an intercommunicator's calls for the report. Of the two groups' first
 * ranks, the one that comes first in the world does. */
static bool leads_both_groups(MPI_Comm comm)
{
    int rank, first = 0, other;
    if (!settings_need_profile(job_settings()) || PMPI_Comm_rank(comm, &rank) || rank != 0)
        return false;
    MPI_Group remote;
    PMPI_Comm_remote_group(comm, &remote);
    PMPI_Group_translate_ranks(remote, 1, &first, world_group, &other);
    PMPI_Group_free(&remote);
    return other == MPI_UNDEFINED || world.rank < other;
}

static bool is_inter(MPI_Comm comm)
{
    int inter;
    return PMPI_Comm_test_inter(comm, &inter) == MPI_SUCCESS && inter;
}

static void name_team(const communicator *record)
{
    char name[MPI_MAX_OBJECT_NAME];
    int length = 0;
    if (!record->team || PMPI_Comm_get_name(record->handle, name, &length) != MPI_SUCCESS)
        return;
    coll_team_set_name(record->team, length ? name : UNNAMED_COMMUNICATOR);
    if (record->edge_team)
        coll_team_set_name(record->edge_team, record->team->name);
}

static void fill(communicator *record, MPI_Comm comm, coll_team *team, const char *refusal)
{
    PMPI_Comm_rank(comm, &record->rank);
    PMPI_Comm_size(comm, &record->size);
    record->team = refusal ? NULL : team;
    record->refusal = refusal;
    record->gpu_facts = first_gpu_facts;
    record->calls_that_may_be_long = 0;
    record->topology = MPI_UNDEFINED;
    atomic_store_explicit(&record->handle, comm, memory_order_release);
    name_team(record);
    cache(record);
}

static communicator *attach(MPI_Comm comm, coll_team *team, const char *refusal, int topology)
{
    communicator *record = take_record();
    if (!record) {
        abort_for_memory(comm);
        return NULL;
    }
    fill(record, comm, team, refusal);
    PMPI_Comm_set_attr(comm, keyval, record);
    record->topology = topology;
    if (record->team && topology != MPI_UNDEFINED) {
        process_topology_pass_on(comm, topology, team);
        record->edge_team = process_topology_edge_team(team);
    }
    return record;
}

static communicator *find(MPI_Comm comm)
{
    communicator *record = comm == host_mpi.all  ? &world
                           : comm == self.handle ? &self
                                                 : communicator_cached(comm);
    int found = 0;
    if (record || (PMPI_Comm_get_attr(comm, keyval, &record, &found) == MPI_SUCCESS && found))
        return record;
    coll_team *team;
    int topology_of_pending_dup;
    if (!pending_dup_claim(comm, &team, &topology_of_pending_dup))
        return NULL;
    /* The team has inherited its parent's graph, and nothing here may wait for other ranks. */
    record = attach(comm, team, team ? NULL : no_room, MPI_UNDEFINED);
    if (record)
        record->topology = topology_of_pending_dup;
    return record;
}

/* Makes and attaches a team that has no parent team. The members exchange data through the host. */
static communicator *adopt(MPI_Comm comm, int topology)
{
    coll_team *team = NULL;
    const char *refusal = make_team(comm, &team);
    return attach(comm, team, refusal, topology);
}

static bool is_known_to_host(MPI_Comm comm)
{
    return running && comm && comm != MPI_COMM_NULL;
}

static bool is_being_freed(MPI_Comm comm)
{
    for (const free_scope *scope = being_freed; scope; scope = scope->outer)
        if (scope->comm == comm)
            return true;
    return false;
}

service communicator_of(MPI_Comm comm, bool may_block)
{
    if (!is_known_to_host(comm))
        return (service){0};
    if (is_inter(comm))
        return (service){.refusal = "an intercommunicator", .leads = leads_both_groups(comm)};
    communicator *record = find(comm);
    if (!record) {
        int rank, size;
        if (PMPI_Comm_rank(comm, &rank) != MPI_SUCCESS ||
            PMPI_Comm_size(comm, &size) != MPI_SUCCESS)
            return (service){0};
        if (is_being_freed(comm))
            return (service){.refusal = "the communicator is being freed", .leads = rank == 0};
        if (!may_block && size > 1)
            return (service){.refusal = "no blocking call has set the communicator up yet",
                             .leads = rank == 0};
        if (!(record = adopt(comm, MPI_UNDEFINED)))
            return (service){0};
    }
    cache(record);
    return (service){record->team, record, record->refusal, record->rank == 0};
}

construction communicator_prepare(MPI_Comm parent, origin how, int topology)
{
    const communicator *record =
        how != BY_MEMBERS && is_known_to_host(parent) ? find(parent) : NULL;
    /* A communicator of one rank needs no exchange. Not touching its team keeps MPI_COMM_SELF free
     * for other threads. */
    coll_team *team = record && record->size > 1 ? record->team : NULL;
    if (team)
        reservations_prepare(team);
    return (construction){parent, how, team, team ? team->children : 0,
                          how == AS_COPY && record ? record->topology : topology};
}

static coll_status derive_part(MPI_Comm comm, const construction *making, coll_team **team)
{
    int size;
    PMPI_Comm_size(comm, &size);
    int *ranks = malloc(2 * (size_t)size * sizeof *ranks);
    if (!ranks) {
        abort_for_memory(comm);
        return COLL_ERROR_MEMORY;
    }
    MPI_Group part, whole;
    PMPI_Comm_group(comm, &part);
    PMPI_Comm_group(making->parent, &whole);
    translate_all_ranks(part, size, whole, ranks);
    PMPI_Group_free(&whole);
    PMPI_Group_free(&part);
    coll_status status = team_derive(making->team, ranks, size, team);
    free(ranks);
    return status;
}

int communicator_adopt(MPI_Comm comm, const construction *making)
{
    bool needs_team = is_known_to_host(comm) && !is_inter(comm) && !find(comm);
    /* A Fortran binding may have called the C constructor, which has done all this. */
    if (!making->team || making->team->children != making->children) {
        if (needs_team)
            adopt(comm, making->topology);
        return MPI_SUCCESS;
    }
    coll_team *team = NULL;
    coll_status status =
        needs_team && making->origin == AS_PART
            ? derive_part(comm, making, &team)
            : team_derive(making->team, NULL, needs_team ? making->team->size : 0, &team);
    if (status != COLL_OK)
        abort_if_out_of_step();
    if (needs_team)
        attach(comm, team, team ? NULL : no_room, making->topology);
    /* A team may be broken on some ranks only, so its communicator cannot go to the host. */
    const coll_team *last = team ? team : making->team;
    return status != COLL_OK && last->failure
               ? error_raise(making->parent, error_from_runtime(team_failure(last)))
               : MPI_SUCCESS;
}

bool communicator_prepare_copy(MPI_Comm parent)
{
    const communicator *record = is_known_to_host(parent) ? find(parent) : NULL;
    return record && record->team && record->size > 1 && !job_shim()->bars_helper &&
           pending_dup_begin(parent, record->team, record->topology);
}

void communicator_rename(MPI_Comm comm)
{
    const communicator *record = is_known_to_host(comm) ? find(comm) : NULL;
    if (record)
        name_team(record);
}

void communicator_free_begin(free_scope *scope, MPI_Comm comm)
{
    *scope = (free_scope){comm, being_freed};
    being_freed = scope;
    /* Delete the attribute now. MPICH would put that off until the communicator's last message
     * ends, which may be in the middle of any other call. */
    if (is_known_to_host(comm) && comm != host_mpi.all && comm != self.handle && find(comm))
        PMPI_Comm_delete_attr(comm, keyval);
}

void communicator_free_end(const free_scope *scope)
{
    being_freed = scope->outer;
}

static int copy_nothing(MPI_Comm comm, int key, void *context, void *value, void *copy, int *copied)
{
    (void)comm, (void)key, (void)context, (void)value, (void)copy;
    *copied = 0;
    return MPI_SUCCESS;
}

void communicators_start(coll_team *world_team, uint8_t gpu_facts)
{
    first_gpu_facts = gpu_facts;
    pending_dups_start();
    PMPI_Comm_create_keyval(copy_nothing, on_delete, &keyval, NULL);
    PMPI_Comm_group(host_mpi.all, &world_group);
    fill(&world, host_mpi.all, world_team, NULL);
    self.handle = MPI_COMM_NULL;
    /* A program that has only sessions lacks MPI_COMM_SELF. */
    if (host_mpi.all == MPI_COMM_WORLD) {
        coll_team *alone = NULL;
        const char *refusal = make_team(MPI_COMM_SELF, &alone);
        fill(&self, MPI_COMM_SELF, alone, refusal);
    }
    running = true;
}

void communicators_stop(void)
{
    running = false;
    pending_dups_stop();
    for (communicator *record = made; record; record = record->next_made)
        empty(record);
    empty(&self);
    empty(&world);
    PMPI_Group_free(&world_group);
    PMPI_Comm_free_keyval(&keyval);
}
