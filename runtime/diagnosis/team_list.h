/* The team list of live teams. */
#ifndef RUNTIME_DIAGNOSIS_TEAM_LIST_H
#define RUNTIME_DIAGNOSIS_TEAM_LIST_H

#include "runtime/state/team_state.h"

void team_list_add(coll_team *team);
void team_list_remove(coll_team *team);
/* No team is freed meanwhile. `visit` must not make or free any. */
void team_list_visit(void (*visit)(coll_team *team, void *context), void *context);
/* Between these, nobody visits a team. */
void team_list_pause(void);
void team_list_resume(void);

#endif
