/* Opens and closes the profile: the timing of the program's calls that COLL_REPORT, COLL_COMPARE
 * and COLL_TUNE need. runtime/job/ calls these functions in the order below, on the thread that
 * starts and ends the job. Rank 0 writes the report and the table. */
#ifndef RUNTIME_PROFILE_PROFILE_H
#define RUNTIME_PROFILE_PROFILE_H

#include "runtime/state/team_state.h"

/* Collective over the job. `mpi` is the host's name and version, or NULL without one. A rank that
 * fails may have left the others in a collective. */
coll_status profile_open(coll_team *world, const char *mpi);
/* Marks the end of the program's run, so that libcoll's own shutdown does not count in it. */
void profile_end_run(void);
/* Gathers the ranks' times, which rank 0 writes and prints. Collective over the job. The exchanges
 * that arrivals_compare_all has started must have finished. */
coll_status profile_conclude(coll_team *world);
/* Frees the profile, and may be called at any time. If profile_conclude has not succeeded, rank 0
 * first reports its own calls. */
void profile_close(void);

#endif
