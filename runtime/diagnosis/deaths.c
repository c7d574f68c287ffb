#include "runtime/diagnosis/deaths.h"

#include "support/text/last_words.h"
#include "transport/shared_memory/liveness.h"

#include <stdlib.h>

static struct {
    const layout *world; /* NULL while nobody is watched */
    const pool *pool;
    int rank, reports_seen, connected_rank;
    bool says_first; /* COLL_TIMEOUT promises that the cause is printed */
    int *dead;       /* in the order in which they became known */
    atomic_int count;
} deaths;

bool deaths_open(const coll_team *world, const pool *shared)
{
    deaths.dead = calloc((size_t)world->size, sizeof *deaths.dead);
    deaths.world = deaths.dead ? world->transport.layout : NULL;
    deaths.pool = shared;
    deaths.rank = world->rank;
    deaths.says_first = world->job->settings->timeout > 0;
    deaths.connected_rank = NOBODY;
    return deaths.dead;
}

void deaths_close(void)
{
    free(deaths.dead);
    memset(&deaths, 0, sizeof deaths);
}

int deaths_find(const int *job_ranks, int count)
{
    int known = atomic_load_explicit(&deaths.count, memory_order_acquire);
    for (int death = 0; death < known; death++)
        for (int i = 0; i < count; i++)
            if (job_ranks[i] == deaths.dead[death])
                return i;
    return NOBODY;
}

static bool is_dead(int job_rank)
{
    return deaths_find(&job_rank, 1) != NOBODY;
}

coll_status deaths_check(const coll_team *team)
{
    int rank = deaths_find(team->transport.layout->job_ranks, team->size);
    if (rank == NOBODY)
        return COLL_OK;
    const locality *place = team_locality(team, rank);
    return fail(COLL_ERROR_PEER, "rank %d of %s (%s, pid %d) has died, or left the job", rank,
                team->name, place->hostname, place->pid);
}

static bool shares_pool_with(int job_rank)
{
    return deaths.pool &&
           deaths.world->nodes.part_of[job_rank] == deaths.world->nodes.part_of[deaths.rank];
}

/* Tells a rank of a death. That rank passes the news on to those after it, up to `end`. */
static void tell(int job_rank, int end, int dead_rank)
{
    control_channel_send(
        job_rank, &(control_message){CONTROL_MESSAGE_DEATH, .rank = dead_rank, .addressee = end});
}

/* Tells the ranks from `first` up to `end` of a death, through a tree, since each message needs a
 * connection. A rank that shares a pool with the dead one learns of it there, and is passed over.
 */
static void spread(int first, int end, int dead_rank)
{
    enum { BRANCHES = 16 };
    for (int width = (end - first + BRANCHES - 1) / BRANCHES; first < end; first += width) {
        int branch_end = fewer(end, first + width), head = first;
        while (head < branch_end && (head == deaths.rank || is_dead(head) ||
                                     (shares_pool_with(dead_rank) && shares_pool_with(head))))
            head++;
        if (head < branch_end)
            tell(head, branch_end, dead_rank);
    }
}

/* This rank may now fail and leave. Those that watch it must learn of the first death before they
 * notice that, or they would name this rank as the cause. */
static void note(int job_rank)
{
    if (is_dead(job_rank))
        return;
    int previous = (deaths.rank + deaths.world->size - 1) % deaths.world->size;
    if (!deaths.count && deaths.pool && !shares_pool_with(job_rank))
        liveness_report(deaths.pool, job_rank);
    if (!deaths.count && previous != job_rank && !shares_pool_with(previous))
        tell(previous, previous + 1, job_rank);
    deaths.dead[deaths.count] = job_rank;
    deaths.count++;
}

void deaths_hear(const control_message *news)
{
    if (!deaths.world || news->rank < 0 || news->rank >= deaths.world->size)
        return;
    spread(deaths.rank + 1, fewer(news->addressee, deaths.world->size), news->rank);
    note(news->rank);
}

void deaths_stop_printing(void)
{
    deaths.says_first = false;
}

/* Tells all other ranks of a death that this rank has found. The dead rank may have left without
 * passing on the news of the first death, so that is sent again. */
static void announce(int dead_rank)
{
    const locality *place = layout_locality(deaths.world, dead_rank);
    if (deaths.says_first && !deaths.count)
        say_last_words("rank %d of the job (%s, pid %d) has died, or left the job", dead_rank,
                       place->hostname, place->pid);
    note(dead_rank);
    if (deaths.dead[0] != dead_rank)
        spread(0, deaths.world->size, deaths.dead[0]);
    spread(0, deaths.world->size, dead_rank);
}

static void patrol_node(void)
{
    const partition *nodes = &deaths.world->nodes;
    const int *members = part_members(nodes, nodes->part_of[deaths.rank]);
    int count = part_size(nodes, nodes->part_of[deaths.rank]), first,
        reports = liveness_reports(deaths.pool, &first),
        next = (deaths.pool->local_rank + 1) % count;
    if (reports)
        note(first);
    while (next != deaths.pool->local_rank && is_dead(members[next]))
        next = (next + 1) % count;
    if (liveness_has_ended(deaths.pool, next)) {
        liveness_report(deaths.pool, members[next]);
        announce(members[next]);
    }
    for (int local = 0; reports != deaths.reports_seen && local < count; local++)
        if (liveness_has_ended(deaths.pool, local))
            note(members[local]);
    deaths.reports_seen = reports;
}

/* Watches the next live rank of the job through a connection. This finds the death of a node's last
 * live rank, which nobody on that node can report. */
static void patrol_next_rank(void)
{
    int next = (deaths.rank + 1) % deaths.world->size;
    while (next != deaths.rank && is_dead(next))
        next = (next + 1) % deaths.world->size;
    if (next == deaths.rank || shares_pool_with(next))
        return;
    if (next != deaths.connected_rank)
        control_channel_send(deaths.connected_rank = next,
                             &(control_message){CONTROL_MESSAGE_HELLO});
    else if (control_channel_has_lost(next))
        announce(next);
}

void deaths_patrol(void)
{
    if (deaths.world && deaths.pool)
        patrol_node();
    if (deaths.world)
        patrol_next_rank();
}
