#include "runtime/planning/shared_plans.h"

#include <pthread.h>

enum { SET_BITS = 8, WAYS = 4, MOST_PLAN_BYTES = 2 * KIB };

/* An entry holds a reference to its layout, so that no other layout can get the same address. */
typedef struct shared_plan {
    cached_plan *entry;
    layout *layout;
} shared_plan;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static shared_plan sets[1 << SET_BITS][WAYS]; /* in each set, the newest entry comes first */

static bool may_share(const coll_team *team)
{
    return team->has_usual_plans && team_resources(team).slot_limit == team->job->slot_limit;
}

static shared_plan *set_of(const layout *ranks, plan_key key)
{
    uint64_t hash = hash_word(hash_word((uintptr_t)ranks + key.reduction, key.bytes), key.rest);
    return sets[hash >> (64 - SET_BITS)];
}

cached_plan *shared_plan_find(const coll_team *team, plan_key key)
{
    if (!may_share(team))
        return NULL;
    const shared_plan *set = set_of(team->transport.layout, key);
    cached_plan *found = NULL;
    pthread_mutex_lock(&lock);
    for (int way = 0; !found && way < WAYS && set[way].entry; way++)
        if (set[way].layout == team->transport.layout &&
            plan_keys_are_equal(set[way].entry->key, key))
            cached_plan_hold(found = set[way].entry);
    pthread_mutex_unlock(&lock);
    return found;
}

static void drop(shared_plan old)
{
    if (old.entry)
        cached_plan_release(old.entry);
    layout_release(old.layout);
}

void shared_plan_offer(const coll_team *team, cached_plan *entry)
{
    if (!may_share(team) || !entry->program.plan || entry->bytes > MOST_PLAN_BYTES)
        return;
    shared_plan *set = set_of(team->transport.layout, entry->key);
    cached_plan_hold(entry);
    pthread_mutex_lock(&lock);
    shared_plan oldest = set[WAYS - 1];
    for (int way = WAYS - 1; way > 0; way--)
        set[way] = set[way - 1];
    set[0] = (shared_plan){entry, layout_share(team->transport.layout)};
    pthread_mutex_unlock(&lock);
    drop(oldest);
}

void shared_plans_forget(void)
{
    pthread_mutex_lock(&lock);
    for (size_t set = 0; set < LENGTH(sets); set++) {
        for (int way = 0; way < WAYS && sets[set][way].entry; way++) {
            drop(sets[set][way]);
            sets[set][way] = (shared_plan){0};
        }
    }
    pthread_mutex_unlock(&lock);
}
