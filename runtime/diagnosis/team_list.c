#include "runtime/diagnosis/team_list.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static coll_team *first;

void team_list_add(coll_team *team)
{
    pthread_mutex_lock(&lock);
    team->list_link = &first;
    if ((team->next_listed = first))
        first->list_link = &team->next_listed;
    first = team;
    pthread_mutex_unlock(&lock);
}

void team_list_remove(coll_team *team)
{
    pthread_mutex_lock(&lock);
    if (team->list_link && (*team->list_link = team->next_listed))
        team->next_listed->list_link = team->list_link;
    pthread_mutex_unlock(&lock);
}

void team_list_pause(void)
{
    pthread_mutex_lock(&lock);
}

void team_list_resume(void)
{
    pthread_mutex_unlock(&lock);
}

void team_list_visit(void (*visit)(coll_team *team, void *context), void *context)
{
    pthread_mutex_lock(&lock);
    for (coll_team *team = first; team; team = team->next_listed)
        visit(team, context);
    pthread_mutex_unlock(&lock);
}
