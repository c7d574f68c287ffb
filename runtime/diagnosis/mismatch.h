/* Finds out whether a rank that a call waits for has made other calls, and names them. All return
 * a status, with its message. Ranks are the team's. */
#ifndef RUNTIME_DIAGNOSIS_MISMATCH_H
#define RUNTIME_DIAGNOSIS_MISMATCH_H

#include "runtime/state/team_state.h"

/* COLL_OK as long as the rank may just be late. */
coll_status mismatch_look_for(const coll_team *team, call_mark call, int rank, bool may_ask);
/* The same, from the rank's log. */
coll_status mismatch_in(const coll_team *team, call_mark call, int rank, const log_excerpt *theirs);
/* The rank's signal has another digest. */
coll_status mismatch_explain(const coll_team *team, call_mark call, int rank);
/* The calls agree, but a block between this rank and that one has another length at each end. */
coll_status mismatch_of_counts(const coll_team *team, call_mark call, int rank);

#endif
