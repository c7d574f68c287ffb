/* Compares this rank's call log with that of a rank which a call waits for, and names the calls
 * that differ. stall.c and faults.c call this, on the thread that runs the call. Each function
 * returns a status, and on failure sets this thread's error message. `rank` is a rank in the
 * team. */
#ifndef RUNTIME_DIAGNOSIS_MISMATCH_H
#define RUNTIME_DIAGNOSIS_MISMATCH_H

#include "runtime/state/team_state.h"

/* Reads the rank's log, by a query if `may_ask`. Returns COLL_OK as long as the rank may just be
 * late. */
coll_status mismatch_look_for(const coll_team *team, call_mark call, int rank, bool may_ask);
/* Like mismatch_look_for, with an excerpt that the caller has read from the rank's log. */
coll_status mismatch_in(const coll_team *team, call_mark call, int rank, const log_excerpt *theirs);
/* Explains why the rank's signal has another digest. Always fails. */
coll_status mismatch_explain(const coll_team *team, call_mark call, int rank);
/* Explains a block between this rank and `rank` that has a different length at each end. Always
 * fails. */
coll_status mismatch_of_counts(const coll_team *team, call_mark call, int rank);

#endif
