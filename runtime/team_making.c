/* Making teams. The members trade one offer each: their number for the team, and an area for it. */
#include "runtime/diagnosis/log_queries.h"
#include "runtime/diagnosis/team_list.h"
#include "runtime/engine.h"
#include "runtime/team.h"
#include "runtime/team_numbers.h"
#include "support/memcheck.h"

#include <stdlib.h>

typedef struct offer {
    uint32_t number; /* NO_TEAM_NUMBER from a member that cannot go on */
    area_handle area;
    area_size size;
    uint32_t serial; /* among all the offers that its member makes */
} offer;

enum { FEW_MEMBERS = 64 };

static int local_ranks(const coll_team *team)
{
    const partition *nodes = &team->layout->nodes;
    return part_size(nodes, nodes->part_of[team->rank]);
}

/* Takes the layout over; NULL in, NULL out. The team's arrays follow it in one allocation. */
static coll_team *allocate(layout *members, int rank)
{
    if (!members)
        return NULL;
    size_t local = (size_t)part_size(&members->nodes, members->nodes.part_of[rank]);
    coll_team *team = calloc(1, sizeof *team + local * sizeof(area *) +
                                    (size_t)members->size * sizeof(team_link));
    if (!team) {
        layout_release(members);
        return NULL;
    }
    team->rank = rank;
    team->size = members->size;
    team->layout = members;
    team->links = (team_link *)((area **)(team + 1) + local);
    team->links[rank].number = team_number_take(the_job.shim->teams);
    team->users = 1;
    team->under_memcheck = memcheck_is_running();
    team_set_name(team, "a team");
    return team;
}

static void move_into(coll_team *team, const offer *offers, area_size size)
{
    const partition *nodes = &team->layout->nodes;
    const int *ranks = part_members(nodes, nodes->part_of[team->rank]);
    frames_abandon(&team->frames);
    team->frames = (frames){.areas = (area **)(team + 1),
                            .mine = pool_area(&the_job.pool, offers[team->rank].area),
                            .count = local_ranks(team),
                            .size = size};
    for (int i = 0; i < team->frames.count; i++)
        team->frames.areas[i] = pool_area(&the_job.pool, offers[ranks[i]].area);
    plan_cache_clear(&team->cache);
}

/* Only if all members have an area does any use one, and only as much of it as the smallest has. */
static coll_status weigh_offers(coll_team *team, const offer *offers, int count, bool *moved)
{
    area_size size = HUGE_AREA;
    bool all_have_areas = true;
    for (int rank = 0; rank < count; rank++) {
        if (offers[rank].number == NO_TEAM_NUMBER || !team)
            return fail(COLL_ERROR_MEMORY,
                        "rank %d has no memory, or no number left, for another team", rank);
        all_have_areas &= offers[rank].area != NO_AREA;
        size = offers[rank].size < size ? offers[rank].size : size;
    }
    /* A team on the team list has its numbers already, and the watchdog reads them. */
    for (int rank = 0; rank < count && !team->on_list; rank++) {
        team->links[rank].number = offers[rank].number;
        team->history.digest = team->history.identity =
            hash_word(team->history.identity,
                      (uint64_t)team->layout->job_ranks[rank] << 32 | offers[rank].serial);
    }
    if ((*moved = all_have_areas))
        move_into(team, offers, size);
    return COLL_OK;
}

static offer offer_largest_area(const coll_team *team, area_size least, area_size most)
{
    static _Atomic uint32_t offers_made;
    offer mine = {team->links[team->rank].number, NO_AREA, most, ++offers_made};
    while (team->size > 1 &&
           (mine.area = pool_take(&the_job.pool, mine.size, local_ranks(team))) == NO_AREA &&
           mine.size > least)
        mine.size--;
    return mine;
}

/* A member whose team is NULL takes part all the same, so that all fail together. */
static coll_status trade_offers(coll_team *team, const bootstrap *members, area_size least,
                                area_size most)
{
    offer few[FEW_MEMBERS];
    offer *offers =
        members->size <= FEW_MEMBERS ? few : malloc((size_t)members->size * sizeof *offers);
    if (!offers)
        return job_fall_out_of_step(fail_for_memory());
    offer mine = team ? offer_largest_area(team, least, most) : (offer){NO_TEAM_NUMBER, NO_AREA};
    bool moved = false;
    coll_status status = members->allgather(members->context, &mine, offers, sizeof mine);
    if (status == COLL_OK)
        status = weigh_offers(team, offers, members->size, &moved);
    if (!moved)
        pool_return(&the_job.pool, mine.area);
    if (offers != few)
        free(offers);
    return status;
}

static coll_status make(layout *laid_out, const bootstrap *members, area_size most,
                        coll_team **made)
{
    coll_team *team = allocate(laid_out, members->rank);
    coll_status status = trade_offers(team, members, SMALL_AREA, most);
    if (status != COLL_OK || !team) {
        if (team)
            team_release(team);
        *made = NULL;
        return status != COLL_OK ? status : fail_for_memory();
    }
    team->wants_large_area = most == SMALL_AREA && team->size > 1;
    team_list_add(team);
    *made = team;
    return COLL_OK;
}

coll_status team_create(const int *job_ranks, const bootstrap *members, coll_team **made)
{
    return make(job_ranks ? layout_create(the_job.localities, job_ranks, members->size) : NULL,
                members, SMALL_AREA, made);
}

coll_status team_create_world(layout *laid_out, coll_team **made)
{
    coll_status status = make(laid_out, &the_job.bootstrap, HUGE_AREA, made);
    if (status == COLL_OK)
        log_queries_open();
    return status;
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

coll_status team_enlarge(coll_team *team)
{
    team->wants_large_area = false;
    bootstrap members = members_of(team);
    coll_status status = trade_offers(team, &members, LARGE_AREA, HUGE_AREA);
    return status == COLL_OK ? status : team_break(team, status);
}

coll_status coll_team_dup(coll_team *team, coll_team **copy)
{
    if (!team || !copy)
        return fail(COLL_ERROR_ARGUMENT, "coll_team_dup needs a team, and an address for the copy");
    bootstrap members = members_of(team);
    coll_status status = make(layout_share(team->layout), &members, SMALL_AREA, copy);
    for (collective kind = 0; status == COLL_OK && team->preferred && kind < COLLECTIVES; kind++)
        status = team_prefer(*copy, kind, &team->preferred[kind]);
    return status;
}

typedef struct wish {
    int color, key, rank;
} wish;

/* The parts of a split trade their offers all at once, over the parent. */
typedef struct split {
    coll_team *parent;
    wish *part;
    int size;
    offer *offers; /* by rank in the parent */
} split;

static int by_color_and_key(const void *left, const void *right)
{
    const wish *a = left, *b = right;
    if (a->color != b->color)
        return a->color < b->color ? -1 : 1;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : a->rank - b->rank;
}

static coll_status allgather_in_part(void *context, const void *mine, void *all, size_t bytes)
{
    const split *parts = context;
    coll_status status = allgather_on_team(parts->parent, mine, parts->offers, bytes);
    for (int i = 0; status == COLL_OK && i < parts->size; i++)
        ((offer *)all)[i] = parts->offers[parts->part[i].rank];
    return status;
}

static coll_status join_part(split *parts, wish mine, int *job_ranks, coll_team **made)
{
    coll_team *parent = parts->parent;
    wish *end = parts->part + parent->size;
    qsort(parts->part, (size_t)parent->size, sizeof mine, by_color_and_key);
    while (parts->part->color != mine.color)
        parts->part++;
    bootstrap members = {.context = parts, .allgather = allgather_in_part};
    for (const wish *one = parts->part; one < end && one->color == mine.color; one++) {
        if (one->rank == parent->rank)
            members.rank = members.size;
        job_ranks[members.size++] = parent->layout->job_ranks[one->rank];
    }
    parts->size = members.size;
    return team_create(job_ranks, &members, made);
}

coll_status coll_team_split(coll_team *team, int color, int key, coll_team **part)
{
    if (!team || !part)
        return fail(COLL_ERROR_ARGUMENT,
                    "coll_team_split needs a team, and an address for the part");
    *part = NULL;
    size_t size = (size_t)team->size;
    wish mine = {color, key, team->rank},
         *wishes = malloc(size * (sizeof(wish) + sizeof(offer) + sizeof(int)));
    if (!wishes)
        return team_break(team, fail_for_memory());
    split parts = {team, wishes, 0, (offer *)(wishes + size)};
    coll_status status = allgather_on_team(team, &mine, wishes, sizeof mine);
    if (status == COLL_OK && color >= 0)
        status = join_part(&parts, mine, (int *)(parts.offers + size), part);
    else if (status == COLL_OK)
        status = allgather_on_team(team, &(offer){0}, parts.offers, sizeof(offer));
    free(wishes);
    return status;
}
