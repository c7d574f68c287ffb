/* The roll of live teams. */
#ifndef RUNTIME_DIAGNOSIS_ROLL_H
#define RUNTIME_DIAGNOSIS_ROLL_H

#include "runtime/state.h"

void roll_add(coll_team *team);
void roll_remove(coll_team *team);
/* No team is freed meanwhile. `visit` must not make or free any. */
void roll_visit(void (*visit)(coll_team *team, void *context), void *context);
/* Between these, nobody visits the team. */
void roll_pause(const coll_team *team);
void roll_resume(const coll_team *team);

#endif
