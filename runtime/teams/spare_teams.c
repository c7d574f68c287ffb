#include "runtime/teams/spare_teams.h"

#include "runtime/diagnosis/team_list.h"
#include "runtime/execution/private_memory.h"
#include "runtime/planning/shared_plans.h"

#include <stdlib.h>

enum { MOST_SPARE_TEAMS = 16 };
#define MOST_SPARE_BYTES (4 * MIB)

static struct {
    pthread_mutex_t lock;
    coll_team *teams[MOST_SPARE_TEAMS]; /* the oldest first */
    int count;
    size_t bytes;
} spare = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* A layout takes 8 integers for each rank, and the team one more. Plans have a limit of their
 * own. */
static size_t bytes_of(const coll_team *team)
{
    return (size_t)team->size * 9 * sizeof(int);
}

static void discard(coll_team *team)
{
    plan_cache_clear(&team->cache);
    layout_release(team->transport.layout);
    private_memory_free(team->transport.spare_memory);
    free(team);
}

static coll_team *take_out(int place)
{
    coll_team *team = spare.teams[place];
    spare.bytes -= bytes_of(team);
    for (spare.count--; place < spare.count; place++)
        spare.teams[place] = spare.teams[place + 1];
    return team;
}

void spare_team_put(coll_team *team)
{
    if (!team->has_usual_plans || bytes_of(team) > MOST_SPARE_BYTES) {
        discard(team);
        return;
    }
    pthread_mutex_lock(&spare.lock);
    spare.bytes += bytes_of(team);
    while (spare.count == MOST_SPARE_TEAMS || spare.bytes > MOST_SPARE_BYTES)
        discard(take_out(0));
    spare.teams[spare.count++] = team;
    pthread_mutex_unlock(&spare.lock);
}

static bool has_members(const coll_team *team, const int *job_ranks, int size)
{
    const int *own = team->transport.layout->job_ranks;
    return team->size == size &&
           (own == job_ranks || memcmp(own, job_ranks, (size_t)size * sizeof *own) == 0);
}

static void wipe(coll_team *team)
{
    team_transport kept = {.layout = team->transport.layout,
                           .spare_memory = team->transport.spare_memory};
    char *after_cache = (char *)(&team->cache + 1),
         *end = (char *)(team->transport.debts + team->size);
    memset(team, 0, offsetof(coll_team, cache));
    memset(after_cache, 0, (size_t)(end - after_cache));
    team->transport = kept;
}

coll_team *spare_team_take(const int *job_ranks, int size)
{
    coll_team *team = NULL;
    pthread_mutex_lock(&spare.lock);
    for (int place = spare.count - 1; !team && place >= 0; place--)
        if (has_members(spare.teams[place], job_ranks, size))
            team = take_out(place);
    pthread_mutex_unlock(&spare.lock);
    if (team)
        wipe(team);
    return team;
}

static void outdate(coll_team *team, void *unused)
{
    (void)unused;
    team->has_usual_plans = false;
}

void spare_teams_forget(void)
{
    team_list_visit(outdate, NULL);
    shared_plans_forget();
    pthread_mutex_lock(&spare.lock);
    while (spare.count)
        discard(take_out(spare.count - 1));
    pthread_mutex_unlock(&spare.lock);
}
