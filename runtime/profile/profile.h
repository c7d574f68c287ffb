/* What COLL_REPORT, COLL_COMPARE and COLL_TUNE do at a job's start and end. */
#ifndef RUNTIME_PROFILE_PROFILE_H
#define RUNTIME_PROFILE_PROFILE_H

#include "runtime/state/team_state.h"

/* All ranks call it together. A rank that fails may have left the others in a collective. */
coll_status profile_open(coll_team *world);
/* The program is through: what follows is no part of its run. */
void profile_end_run(void);
/* Gathers the ranks' accounts, which rank 0 writes and prints. All ranks call it together, once the
 * comparisons of their arrivals have ended. */
coll_status profile_conclude(coll_team *world);
/* If it has not concluded, rank 0 reports what it knows alone. It may be called at any time. */
void profile_close(void);

#endif
