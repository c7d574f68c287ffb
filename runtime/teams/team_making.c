#include "runtime/teams/team_making.h"

#include "runtime/diagnosis/team_list.h"
#include "runtime/progress/calls.h"
#include "runtime/progress/team_failure.h"
#include "runtime/teams/team.h"
#include "runtime/teams/team_numbers.h"
#include "support/memcheck.h"
#include "support/passing_array.h"

#include <stdlib.h>

/* What each member tells the others. */
typedef struct member_info {
    uint32_t number; /* NO_TEAM_NUMBER from a member that cannot go on */
    pool_handle header;
    uint32_t serial; /* among all the teams that it makes */
} member_info;

enum { FEW_MEMBERS = 64, CALLS_AT_ONCE = SHORT_RING_CELLS };

/* Takes the layout over; NULL in, NULL out. */
static coll_team *allocate(job_services *job, layout *members, int rank)
{
    coll_team *team =
        members ? calloc(1, sizeof *team + (size_t)members->size * sizeof(uint32_t)) : NULL;
    if (!team) {
        layout_release(members);
        return NULL;
    }
    team->rank = rank;
    team->size = members->size;
    team->job = job;
    /* A check must be over before its call moves data, and an MPI library's tags are short. */
    bool one_at_a_time = job->settings->check || job->shim->calls_host;
    team->transport = (team_transport){.rank = rank,
                                       .local_rank = members->local_index[rank],
                                       .layout = members,
                                       .shim = job->shim,
                                       .traffic = &job->traffic,
                                       .window = one_at_a_time ? 1 : CALLS_AT_ONCE,
                                       .number = team_number_take(job->shim->teams),
                                       .debts = (uint32_t *)(team + 1),
                                       .under_memcheck = memcheck_is_running()};
    team->is_diagnosed = job->settings->check || job->settings->report;
    team->users = 1;
    team_set_name(team, "a team");
    return team;
}

static int local_ranks(const coll_team *team)
{
    const partition *nodes = &team->transport.layout->nodes;
    return part_size(nodes, nodes->part_of[team->rank]);
}

static member_info introduce(coll_team *team)
{
    static _Atomic uint32_t teams_made;
    member_info mine = {NO_TEAM_NUMBER, NO_HANDLE, ++teams_made};
    if (!team)
        return mine;
    lender *own = team->size > 1 ? team->job->lender : NULL;
    if (!own || (team->transport.node = node_team_create(own, local_ranks(team), &mine.header)))
        mine.number = team->transport.number;
    return mine;
}

/* Returns false without memory. */
static bool take_in(coll_team *team, const member_info *all)
{
    team_transport *transport = &team->transport;
    bool same_numbers = true;
    for (int rank = 0; rank < team->size; rank++) {
        same_numbers &= all[rank].number == transport->number;
        team->history.identity =
            hash_word(team->history.identity,
                      (uint64_t)transport->layout->job_ranks[rank] << 32 | all[rank].serial);
    }
    team->history.digest = team->history.identity;
    if (!same_numbers && !(transport->numbers = malloc((size_t)team->size * sizeof(uint32_t))))
        return false;
    for (int rank = 0; !same_numbers && rank < team->size; rank++)
        transport->numbers[rank] = all[rank].number;

    node_team *node = transport->node;
    if (!node)
        return true;
    if (!pool_catch_up(node->pool))
        return false;
    node->identity = team->history.identity;
    for (int local = 0; local < node->count; local++)
        node_team_set_member(node, local,
                             all[layout_neighbour(transport->layout, team->rank, local)].header);
    return true;
}

static coll_status desert(job_services *job)
{
    job->has_deserted = true;
    return fail_for_memory();
}

/* A member whose team is NULL takes part all the same, so that all fail together. */
static coll_status meet(job_services *job, coll_team *team, const bootstrap *members)
{
    member_info few[FEW_MEMBERS];
    size_t bytes = (size_t)members->size * sizeof *few;
    member_info *all = bytes <= sizeof few ? few : passing_array_take(bytes);
    if (!all)
        return desert(job);
    member_info mine = introduce(team);
    coll_status status = members->allgather(members->context, &mine, all, sizeof mine);
    for (int rank = 0; status == COLL_OK && rank < members->size; rank++)
        if (all[rank].number == NO_TEAM_NUMBER || !team)
            status = fail(COLL_ERROR_MEMORY,
                          "rank %d has no memory, or no number left, for another team", rank);
    if (status == COLL_OK && team && !take_in(team, all))
        status = desert(job);
    if (all != few)
        passing_array_free(all, bytes);
    return status;
}

coll_status team_create_laid_out(job_services *job, layout *laid_out, const bootstrap *members,
                                 coll_team **made)
{
    coll_team *team = allocate(job, laid_out, members->rank);
    coll_status status = meet(job, team, members);
    *made = status == COLL_OK ? team : NULL;
    if (*made)
        team_list_add(team);
    else if (team)
        team_release(team);
    return status;
}

coll_status team_create(job_services *job, const int *job_ranks, const bootstrap *members,
                        coll_team **made)
{
    layout *laid_out = job_ranks ? layout_create(job->localities, job_ranks, members->size) : NULL;
    return team_create_laid_out(job, laid_out, members, made);
}

static coll_status allgather_on_team(void *team, const void *mine, void *all, size_t bytes)
{
    return operation_run_internal(
        team, &(operation){.collective = ALLGATHER, .input = mine, .output = all, .bytes = bytes});
}

static bootstrap members_of(coll_team *team)
{
    return (bootstrap){
        .rank = team->rank, .size = team->size, .context = team, .allgather = allgather_on_team};
}

coll_status coll_team_dup(coll_team *team, coll_team **copy)
{
    if (!team || !copy)
        return fail(COLL_ERROR_ARGUMENT, "coll_team_dup needs a team, and an address for the copy");
    bootstrap members = members_of(team);
    coll_status status =
        team_create_laid_out(team->job, layout_share(team->transport.layout), &members, copy);
    for (collective kind = 0; status == COLL_OK && team->preferred && kind < COLLECTIVES; kind++)
        status = team_prefer(*copy, kind, &team->preferred[kind]);
    return status;
}

typedef struct split_request {
    int color, key, rank;
} split_request;

/* The parts of a split introduce their members all at once, over the parent. */
typedef struct split {
    coll_team *parent;
    split_request *part;
    int size;
    member_info *infos; /* by rank in the parent */
} split;

static int by_color_and_key(const void *left, const void *right)
{
    const split_request *a = left, *b = right;
    if (a->color != b->color)
        return a->color < b->color ? -1 : 1;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : a->rank - b->rank;
}

static coll_status allgather_in_part(void *context, const void *mine, void *all, size_t bytes)
{
    const split *parts = context;
    coll_status status = allgather_on_team(parts->parent, mine, parts->infos, bytes);
    for (int i = 0; status == COLL_OK && i < parts->size; i++)
        ((member_info *)all)[i] = parts->infos[parts->part[i].rank];
    return status;
}

static coll_status join_part(split *parts, split_request mine, int *job_ranks, coll_team **made)
{
    coll_team *parent = parts->parent;
    split_request *end = parts->part + parent->size;
    qsort(parts->part, (size_t)parent->size, sizeof mine, by_color_and_key);
    while (parts->part->color != mine.color)
        parts->part++;
    bootstrap members = {.context = parts, .allgather = allgather_in_part};
    for (const split_request *one = parts->part; one < end && one->color == mine.color; one++) {
        if (one->rank == parent->rank)
            members.rank = members.size;
        job_ranks[members.size++] = parent->transport.layout->job_ranks[one->rank];
    }
    parts->size = members.size;
    return team_create(parent->job, job_ranks, &members, made);
}

coll_status coll_team_split(coll_team *team, int color, int key, coll_team **part)
{
    if (!team || !part)
        return fail(COLL_ERROR_ARGUMENT,
                    "coll_team_split needs a team, and an address for the part");
    *part = NULL;
    size_t size = (size_t)team->size;
    split_request mine = {color, key, team->rank},
                  *requests =
                      malloc(size * (sizeof(split_request) + sizeof(member_info) + sizeof(int)));
    if (!requests)
        return team_break(team, fail_for_memory());
    split parts = {team, requests, 0, (member_info *)(requests + size)};
    coll_status status = allgather_on_team(team, &mine, requests, sizeof mine);
    if (status == COLL_OK && color >= 0)
        status = join_part(&parts, mine, (int *)(parts.infos + size), part);
    else if (status == COLL_OK)
        status = allgather_on_team(team, &(member_info){0}, parts.infos, sizeof(member_info));
    free(requests);
    return status;
}
