/* COLL_REPORT: what was called, what ran it and why. */
#ifndef RUNTIME_DIAGNOSIS_REPORT_H
#define RUNTIME_DIAGNOSIS_REPORT_H

#include "runtime/progress/team_state.h"

/* All ranks call it together, and rank 0 writes. */
coll_status report_write(coll_team *world);

#endif
