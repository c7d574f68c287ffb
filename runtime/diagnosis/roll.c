#include "runtime/diagnosis/roll.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static coll_team *first;

void roll_add(coll_team *team)
{
    pthread_mutex_lock(&lock);
    team->roll_link = &first;
    if ((team->next_on_roll = first))
        first->roll_link = &team->next_on_roll;
    first = team;
    team->on_roll = true;
    pthread_mutex_unlock(&lock);
}

void roll_remove(coll_team *team)
{
    if (!team->on_roll)
        return;
    pthread_mutex_lock(&lock);
    if ((*team->roll_link = team->next_on_roll))
        team->next_on_roll->roll_link = team->roll_link;
    pthread_mutex_unlock(&lock);
}

void roll_pause(const coll_team *team)
{
    if (team->on_roll)
        pthread_mutex_lock(&lock);
}

void roll_resume(const coll_team *team)
{
    if (team->on_roll)
        pthread_mutex_unlock(&lock);
}

void roll_visit(void (*visit)(coll_team *team, void *context), void *context)
{
    pthread_mutex_lock(&lock);
    for (coll_team *team = first; team; team = team->next_on_roll)
        visit(team, context);
    pthread_mutex_unlock(&lock);
}
