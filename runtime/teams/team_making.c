#include "runtime/teams/team_making.h"

#include "runtime/calls/calls.h"
#include "runtime/diagnosis/log_queries.h"
#include "runtime/diagnosis/team_list.h"
#include "runtime/measuring/measuring.h"
#include "runtime/state/team_failure.h"
#include "runtime/teams/reservations.h"
#include "runtime/teams/spare_teams.h"
#include "runtime/teams/team.h"
#include "runtime/teams/team_numbers.h"
#include "runtime/waiting/helper.h"
#include "runtime/waiting/waiting.h"
#include "support/system/memcheck.h"
#include "support/system/passing_array.h"

#include <stdlib.h>

/* What each member of a team without a parent tells the others. */
typedef struct member_info {
    member_address address;
    uint64_t serial; /* counts the parentless teams that the member has made */
} member_info;

enum { FEW_MEMBERS = 64, CALLS_AT_ONCE = SHORT_RING_CELLS };

/* Takes the layout over. Returns NULL if `members` is NULL, or if out of memory. */
static coll_team *allocate(layout *members)
{
    coll_team *team =
        members ? calloc(1, sizeof *team + (size_t)members->size * sizeof(uint32_t)) : NULL;
    if (team)
        team->transport.layout = members;
    else
        layout_release(members);
    return team;
}

/* Initialises a team that is newly allocated, or was spare. */
static void set_up(coll_team *team, job_services *job, int rank)
{
    team_transport *transport = &team->transport;
    team->rank = transport->rank = rank;
    team->size = transport->layout->size;
    team->job = job;
    transport->local_rank = transport->layout->local_index[rank];
    transport->shim = job->shim;
    transport->traffic = &job->traffic;
    /* A check must be over before its call moves data, and an MPI library's tags are short. */
    transport->window = job->settings->check || job->shim->calls_host ? 1 : CALLS_AT_ONCE;
    transport->number = NO_TEAM_NUMBER;
    transport->debts = (uint32_t *)(team + 1);
    transport->under_memcheck = memcheck_is_running();
    transport->kernel_copies = job->single_copy;
    transport->heap_windows = job->heap_windows;
    team->is_diagnosed = job->settings->check || settings_need_profile(job->settings);
    team->has_usual_plans = true;
    team->timeout = job->settings->timeout;
    measuring_prepare_team(team);
    atomic_init(&team->users, 1);
    strcpy(team->name, "a team");
}

/* The number of the team's ranks on this node, or 0 if the team needs no shared memory. */
static int local_ranks(const coll_team *team)
{
    const partition *nodes = &team->transport.layout->nodes;
    return team->size > 1 ? part_size(nodes, nodes->part_of[team->rank]) : 0;
}

static member_address address_of(const reservation *own, const int *ranks, int rank)
{
    return own->addresses[(size_t)(ranks ? ranks[rank] : rank) * own->stride];
}

/* Gives the team the reservation. `ranks` are the members' places among its addresses, or NULL.
 * Returns false without memory. */
static bool join(coll_team *team, const reservation *own, const int *ranks, uint64_t identity)
{
    team_transport *transport = &team->transport;
    transport->number = own->number;
    transport->node = own->node;
    team->history.identity = team->history.digest = identity;
    bool same_numbers = true;
    for (int rank = 0; rank < team->size; rank++)
        same_numbers &= address_of(own, ranks, rank).number == own->number;
    if (!same_numbers && !(transport->numbers = malloc((size_t)team->size * sizeof(uint32_t))))
        return false;
    for (int rank = 0; !same_numbers && rank < team->size; rank++)
        transport->numbers[rank] = address_of(own, ranks, rank).number;

    node_team *node = transport->node;
    if (!node)
        return true;
    if (!pool_catch_up(node->pool))
        return false;
    node->identity = identity;
    node_team_begin(node, local_ranks(team));
    for (int local = 0; local < node->count; local++) {
        int rank = layout_neighbour(transport->layout, team->rank, local);
        node_team_set_member(node, local, address_of(own, ranks, rank).header);
    }
    return true;
}

static coll_status desert(job_services *job)
{
    job->has_deserted = true;
    return fail_for_memory();
}

static uint64_t identity_of(const coll_team *team, const member_info *all)
{
    uint64_t identity = 0;
    for (int rank = 0; rank < team->size; rank++)
        identity = hash_word(identity, (uint64_t)team->transport.layout->job_ranks[rank] << 32 |
                                           all[rank].serial);
    return identity;
}

/* A member whose team is NULL takes part all the same, so that all fail together. */
static coll_status meet(job_services *job, coll_team *team, const bootstrap *members)
{
    static _Atomic uint32_t teams_made;
    member_info few[FEW_MEMBERS];
    size_t bytes = (size_t)members->size * sizeof *few;
    member_info *all = bytes <= sizeof few ? few : passing_array_take(bytes);
    if (!all)
        return desert(job);
    reservation own = {NO_TEAM_NUMBER};
    member_info mine = {{NO_TEAM_NUMBER, NO_HANDLE}, ++teams_made};
    if (team)
        mine.address = reservation_make(job, local_ranks(team), &own);
    coll_status status = members->allgather(members->context, &mine, all, sizeof mine);
    /* A member whose allgather has not failed may use this rank's reservation, so it stays taken.
     */
    if (status != COLL_OK) {
        if (own.node)
            node_team_close(own.node, true);
        own = (reservation){NO_TEAM_NUMBER};
    }
    for (int rank = 0; status == COLL_OK && rank < members->size; rank++)
        if (all[rank].address.number == NO_TEAM_NUMBER || !team)
            status = fail(COLL_ERROR_MEMORY,
                          "rank %d has no memory, or no number left, for another team", rank);
    own.addresses = &all->address;
    own.stride = sizeof *all / sizeof all->address;
    if (status != COLL_OK || !team)
        reservation_cancel(&own);
    else if (!join(team, &own, NULL, identity_of(team, all)))
        status = desert(job);
    if (all != few)
        passing_array_free(all, bytes);
    return status;
}

static coll_status meet_or_release(job_services *job, coll_team *team, const bootstrap *members,
                                   coll_team **made)
{
    if (team)
        set_up(team, job, members->rank);
    coll_status status = meet(job, team, members);
    *made = status == COLL_OK ? team : NULL;
    if (*made)
        team_list_add(team);
    else if (team)
        team_release(team);
    return status;
}

coll_status team_create_laid_out(job_services *job, layout *laid_out, const bootstrap *members,
                                 coll_team **made)
{
    return meet_or_release(job, allocate(laid_out), members, made);
}

static coll_team *reuse_or_allocate(const job_services *job, const int *job_ranks, int size)
{
    coll_team *team = spare_team_take(job_ranks, size);
    return team ? team : allocate(layout_create(job->localities, job_ranks, size));
}

coll_status team_create(job_services *job, const int *job_ranks, const bootstrap *members,
                        coll_team **made)
{
    coll_team *team = job_ranks ? reuse_or_allocate(job, job_ranks, members->size) : NULL;
    return meet_or_release(job, team, members, made);
}

static coll_team *allocate_copy(const coll_team *parent)
{
    layout *members = parent->transport.layout;
    coll_team *team = spare_team_take(members->job_ranks, parent->size);
    if (team || (team = allocate(layout_share(members))))
        set_up(team, parent->job, parent->rank);
    return team;
}

static coll_team *allocate_part(const coll_team *parent, const int *ranks, int size)
{
    int few[FEW_MEMBERS], rank = 0;
    size_t bytes = (size_t)size * sizeof *few;
    int *job_ranks = bytes <= sizeof few ? few : passing_array_take(bytes);
    if (!job_ranks)
        return NULL;
    for (int i = 0; i < size; i++) {
        job_ranks[i] = parent->transport.layout->job_ranks[ranks[i]];
        rank = ranks[i] == parent->rank ? i : rank;
    }
    coll_team *team = reuse_or_allocate(parent->job, job_ranks, size);
    if (team)
        set_up(team, parent->job, rank);
    if (job_ranks != few)
        passing_array_free(job_ranks, bytes);
    return team;
}

static coll_team *allocate_child(const coll_team *parent, const int *ranks, int size)
{
    coll_team *team = ranks ? allocate_part(parent, ranks, size) : allocate_copy(parent);
    if (team)
        team->timeout = parent->timeout;
    return team;
}

/* Returns NULL without memory. The others may be using the reservation by then, so it stays taken.
 */
static coll_team *make_child(const coll_team *parent, reservation own, const int *ranks, int size,
                             uint64_t identity)
{
    if (size == 1 && own.node) {
        node_team_close(own.node, false);
        own.node = NULL;
    }
    coll_team *team = allocate_child(parent, ranks, size);
    if (team && join(team, &own, ranks, identity)) {
        /* Ranks that are out of step on the parent may be making different teams. */
        team->history.digest = hash_word(identity, parent->history.digest);
        team_list_add(team);
        return team;
    }
    if (team) {
        team->failure = COLL_ERROR_MEMORY;
        team_release(team);
    } else if (own.node) {
        node_team_close(own.node, true);
    }
    return NULL;
}

/* Makes a child that is broken from the start. The other members may have made a sound one, and
 * find the failure in this rank's log when their first call stalls. */
static coll_team *make_broken_child(const coll_team *parent, const int *ranks, int size,
                                    uint64_t identity, coll_status status)
{
    call_log_fail(&(call_history){identity}, 1, status);
    if (log_queries_use_messages())
        helper_rouse();
    coll_team *team = allocate_child(parent, ranks, size);
    if (!team) {
        desert(parent->job);
        return NULL;
    }
    team->history.identity = identity;
    team->history.ended = true;
    team_end(team, status, coll_error_message());
    team_list_add(team);
    return team;
}

coll_status team_derive(coll_team *parent, const int *ranks, int size, coll_team **child)
{
    *child = NULL;
    reservation own;
    coll_status status = reservation_take(parent, &own);
    uint64_t identity = hash_word(hash_word(parent->history.identity, ++parent->children),
                                  ranks && size ? (uint64_t)ranks[0] : 0);
    if (status == COLL_OK && !size)
        reservation_cancel(&own);
    if (!size || (status != COLL_OK && !parent->failure))
        return status;
    if (status == COLL_OK && !(*child = make_child(parent, own, ranks, size, identity)))
        status = team_locate_failure(parent, fail_for_memory());
    if (status != COLL_OK)
        *child = make_broken_child(parent, ranks, size, identity, status);
    const choice *inherited = ranks ? NULL : parent->preferred;
    for (collective kind = 0; status == COLL_OK && inherited && kind < COLLECTIVES; kind++)
        status = team_prefer(*child, kind, &inherited[kind]);
    return status;
}

static coll_status derive_or_fail(coll_team *parent, const int *ranks, int size, coll_team **child)
{
    coll_status status = team_derive(parent, ranks, size, child);
    if (status != COLL_OK && *child) {
        team_release(*child);
        *child = NULL;
    }
    return status;
}

coll_status coll_team_dup(coll_team *team, coll_team **copy)
{
    if (!team || !copy)
        return fail(COLL_ERROR_ARGUMENT, "coll_team_dup needs a team, and an address for the copy");
    coll_status status = derive_or_fail(team, NULL, team->size, copy);
    if (*copy)
        (*copy)->graph = graph_share(team->graph);
    return status;
}

struct pending_copy {
    atomic_int exchanging; /* 1 until `all` is filled */
    coll_status status;    /* the parent's status when the exchange ended */
    coll_team *team;
    uint64_t identity;
    reservation own;
    member_address mine, all[];
};

static void end_exchange(coll_team *parent, void *context)
{
    pending_copy *pending = context;
    pending->status = parent->failure;
    atomic_store_explicit(&pending->exchanging, 0, memory_order_release);
}

/* The copy takes none of the parent's reservations, since that could mean waiting for their next
 * batch. */
pending_copy *team_copy_begin(coll_team *parent)
{
    pending_copy *pending =
        calloc(1, sizeof *pending + (size_t)parent->size * sizeof(member_address));
    coll_team *team = pending ? allocate_copy(parent) : NULL;
    if (!team) {
        free(pending);
        return NULL;
    }
    team->graph = graph_share(parent->graph);
    pending->exchanging = 1;
    pending->team = team;
    pending->identity = hash_word(parent->history.identity, ++parent->children);
    pending->mine = reservation_make(parent->job, local_ranks(team), &pending->own);
    operation exchange = {ALLGATHER, .input = &pending->mine, .output = pending->all,
                          .bytes = sizeof pending->mine};
    if (operation_detach(parent, &exchange, OWN_CALL, end_exchange, pending) != COLL_OK)
        end_exchange(parent, pending);
    return pending;
}

coll_team *team_copy_finish(pending_copy *pending)
{
    if (atomic_load_explicit(&pending->exchanging, memory_order_acquire))
        wait_for_zero(&pending->exchanging);
    coll_team *team = pending->team;
    coll_status status = pending->status;
    bool all_have_room = true;
    for (int rank = 0; status == COLL_OK && rank < team->size; rank++)
        all_have_room &= pending->all[rank].number != NO_TEAM_NUMBER;
    pending->own.addresses = pending->all;
    pending->own.stride = 1;
    if (!all_have_room) {
        reservation_cancel(&pending->own);
        team_release(team);
        team = NULL;
    } else if (status != COLL_OK) {
        if (pending->own.node)
            node_team_close(pending->own.node, true);
        team->history.identity = pending->identity;
        team->history.ended = true;
        team_end(team, status, "a call had failed on the communicator that this one is a copy of");
    } else if (!join(team, &pending->own, NULL, pending->identity)) {
        call_log_fail(&team->history, 1, COLL_ERROR_MEMORY);
        team_end(team, COLL_ERROR_MEMORY, "out of memory for a communicator");
    }
    if (team)
        team_list_add(team);
    free(pending);
    return team;
}

typedef struct split_request {
    int color, key, rank;
} split_request;

static int by_color_and_key(const void *left, const void *right)
{
    const split_request *a = left, *b = right;
    if (a->color != b->color)
        return a->color < b->color ? -1 : 1;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : a->rank - b->rank;
}

coll_status coll_team_split(coll_team *team, int color, int key, coll_team **part)
{
    if (!team || !part)
        return fail(COLL_ERROR_ARGUMENT,
                    "coll_team_split needs a team, and an address for the part");
    *part = NULL;
    size_t size = (size_t)team->size;
    split_request mine = {color, key, team->rank},
                  *requests = malloc(size * (sizeof(split_request) + sizeof(int)));
    if (!requests)
        return team_break(team, fail_for_memory());
    reservations_prepare(team);
    coll_status status = operation_run_internal(team, &(operation){.collective = ALLGATHER,
                                                                   .input = &mine,
                                                                   .output = requests,
                                                                   .bytes = sizeof mine});
    if (status == COLL_OK) {
        qsort(requests, size, sizeof mine, by_color_and_key);
        int *ranks = (int *)(requests + size), members = 0;
        for (const split_request *one = requests; color >= 0 && one < requests + size; one++)
            if (one->color == color)
                ranks[members++] = one->rank;
        status = derive_or_fail(team, ranks, members, part);
    }
    free(requests);
    return status;
}
