/* Runs a plan as far as it goes without waiting. It knows no job: it is given a team's transport,
 * and its caller polls the shim, waits, and explains faults. */
#ifndef RUNTIME_EXECUTION_EXECUTOR_H
#define RUNTIME_EXECUTION_EXECUTOR_H

#include "runtime/execution/execution.h"
#include "runtime/execution/operation.h"

/* How many more times to look at a signal before giving up, and what to do in between. */
typedef struct patience {
    uint16_t looks;
    bool yields;   /* the core */
    bool is_alone; /* no other thread of the process can be using shared memory meanwhile */
} patience;

/* Names what an execution is to run. The operation must outlive it. */
static ALWAYS_INLINE void execution_prepare(execution *active, team_transport *team, program *steps,
                                            const operation *call, call_mark mark)
{
    active->team = team;
    active->program = steps;
    active->operation = call;
    active->mark = mark;
}

/* For one that is prepared. In the order of the team's calls, which gives each its frames. */
void execution_begin(execution *active);
/* The same, and a first advance. */
bool execution_start(execution *active, patience wait);

/* Returns whether it is through; it has then let go of all that it held. It looks at a signal up to
 * `spins` more times before it gives up. After a fault, it must be abandoned. */
bool execution_advance(execution *active, unsigned spins);
/* Afterwards neither the network nor another rank writes to the call's buffers. The team is of no
 * more use. */
void execution_abandon(execution *active);

/* The lane that holds up an unfinished execution, or NULL if it has not started. */
lane *execution_oldest_lane(execution *active);

#endif
