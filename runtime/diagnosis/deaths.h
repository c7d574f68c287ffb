/* Which ranks of a native job have died, or have left it. Behind an MPI, that is the launcher's
 * business, and nobody is watched.
 *
 * Each rank's watchdog thread watches one other rank of its node, through liveness.h, and the next
 * rank of the job, if that can be seen only through a connection. Whoever finds a death tells all.
 * The ranks that wait in a call then ask here whether a member of its team is among the dead. */
#ifndef RUNTIME_DIAGNOSIS_DEATHS_H
#define RUNTIME_DIAGNOSIS_DEATHS_H

#include "runtime/state/team_state.h"

/* Once the world is made. `shared` is NULL without a pool. Returns false without memory. */
bool deaths_open(const coll_team *world, const pool *shared);
void deaths_close(void);
/* For the watchdog thread: looks for new deaths, or records one that another rank has found. */
void deaths_patrol(void);
void deaths_note(int job_rank);

/* Any thread may call the rest. Of several dead ranks, the first to have died is named, since the
 * others may only have left because of it. */
/* Returns the index of a dead one among these ranks of the job, or NOBODY. */
int deaths_find(const int *job_ranks, int count);
/* Fails with COLL_ERROR_PEER, and a message that names the rank, if a member is dead. */
coll_status deaths_check(const coll_team *team);

#endif
