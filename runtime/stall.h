/* A run that has stood still for a second looks at what the ranks it waits for have called. */
#ifndef RUNTIME_STALL_H
#define RUNTIME_STALL_H

#include "runtime/executor.h"

/* Most waits end sooner, and are spared reading the clock. */
enum { RESUMES_BETWEEN_CLOCKS = 32 };

/* COLL_OK while the run may yet finish. */
coll_status stall_examine(run *active);

#endif
