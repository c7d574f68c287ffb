/* A call that has stood still for a second looks at what the ranks it waits for have called. */
#ifndef RUNTIME_DIAGNOSIS_STALL_H
#define RUNTIME_DIAGNOSIS_STALL_H

#include "runtime/progress/active_call.h"

/* COLL_OK while the call may yet finish. */
coll_status stall_examine(active_call *call);

#endif
