/* Keeps track of the ranks of a native job that have died, or have left it. With a host MPI that is
 * the launcher's business, and nobody is watched.
 *
 * Each rank's watchdog thread watches one other rank of its node, through
 * transport/shared_memory/liveness.h. It also watches the next rank of the job through a
 * connection, if the two share no pool. Whoever finds a death tells all ranks, through a tree. A
 * rank that waits in a call then asks here whether a member of its team is among the dead.
 *
 * Any thread may call deaths_find and deaths_check. Of several dead ranks they name the first known
 * to have died, since the others may only have left because of it. */
#ifndef RUNTIME_DIAGNOSIS_DEATHS_H
#define RUNTIME_DIAGNOSIS_DEATHS_H

#include "runtime/diagnosis/control_channel.h"
#include "runtime/state/team_state.h"

/* Call this once the world team exists. `shared` is NULL without a pool. Returns false if out of
 * memory. */
bool deaths_open(const coll_team *world, const pool *shared);
void deaths_close(void);
/* Only the watchdog thread may call these three. deaths_patrol looks for new deaths. deaths_hear
 * records one that another rank has found, and passes the news on. */
void deaths_patrol(void);
void deaths_hear(const control_message *news);
/* Call this when a timeout has been explained: ranks that leave afterwards are not its cause. */
void deaths_stop_printing(void);

/* Returns the index in `job_ranks` of a dead rank, or NOBODY. */
int deaths_find(const int *job_ranks, int count);
/* Fails with COLL_ERROR_PEER, and a message that names the rank, if a member is dead. */
coll_status deaths_check(const coll_team *team);

#endif
