/* The list of this process's live teams. runtime/teams/ adds and removes them. The watchdog, the
 * log queries, the profile and the job's end visit them. One lock guards the list, so any thread
 * may call. */
#ifndef RUNTIME_DIAGNOSIS_TEAM_LIST_H
#define RUNTIME_DIAGNOSIS_TEAM_LIST_H

#include "runtime/state/team_state.h"

void team_list_add(coll_team *team);
void team_list_remove(coll_team *team);
/* Calls `visit` on each team with the lock held, so no team is freed meanwhile. `visit` must not
 * make or free a team. */
void team_list_visit(void (*visit)(coll_team *team, void *context), void *context);
/* Take and release the list's lock, so that the caller can change a field that visitors read. */
void team_list_pause(void);
void team_list_resume(void);

#endif
