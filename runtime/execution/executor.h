/* The executor runs a plan as far as it can without blocking. runtime/calls/ and runtime/progress/
 * drive it, from the program's thread or the helper thread, but from only one at a time for each
 * execution. It knows nothing of the job: it is given a team's transport, and its caller polls the
 * network, waits, and explains faults. */
#ifndef RUNTIME_EXECUTION_EXECUTOR_H
#define RUNTIME_EXECUTION_EXECUTOR_H

#include "runtime/execution/execution.h"
#include "runtime/execution/operation.h"

/* How many more times to look at a signal before giving up, and what to do in between. */
typedef struct patience {
    uint16_t looks;
    bool yields;   /* yield the core between looks, instead of spinning */
    bool is_alone; /* no other thread of the process can be using shared memory meanwhile */
} patience;

/* Sets what an execution is to run. The operation must outlive the execution. */
static ALWAYS_INLINE void execution_prepare(execution *active, team_transport *team, program *steps,
                                            const operation *call, call_mark mark)
{
    active->team = team;
    active->program = steps;
    active->operation = call;
    active->mark = mark;
}

/* Begins a prepared execution, without taking a step. This reserves its frames, so executions must
 * begin in the order of the team's calls. */
void execution_begin(execution *active);
/* Begins a prepared execution as execution_begin does, and advances it once. Returns whether it has
 * finished. */
bool execution_start(execution *active, patience wait);

/* Takes as many steps as possible, and polls a missing signal up to `spins` more times. Returns
 * whether the execution has finished; it has then released all that it held. After a fault, the
 * caller must abandon it. */
bool execution_advance(execution *active, unsigned spins);
/* Gives up an unfinished execution. Afterwards neither the network nor another rank writes to the
 * call's buffers. The team cannot be used again. */
void execution_abandon(execution *active);

/* The lane that holds up an unfinished execution, or NULL if it has not started. */
lane *execution_oldest_lane(execution *active);

#endif
