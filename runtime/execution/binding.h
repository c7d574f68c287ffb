/* Binding a plan: working out once what its steps would else have to find on each call. Each step
 * gets the quickest action that can take it, and for each of its places an entry in a lane's table
 * of base addresses. An await fills in the entries for the awaited rank's note and slot. */
#ifndef RUNTIME_EXECUTION_BINDING_H
#define RUNTIME_EXECUTION_BINDING_H

#include "algorithms/plan/plan.h"

typedef enum action {
    ANY_STEP,   /* looks at the step's kind, and looks its places up */
    COPY_WORDS, /* from 8 to 16 bytes */
    COPY_DENSE,
    CALL_KERNEL,
    SKIP_SUMMANDS,
    SIGNAL,
    AWAIT_NOTE,
    AWAIT_SLOT,      /* which may also be fetched ahead of the signal */
    STEP_AMONG_VIEWS /* offers, awaits, and those that have a condition or read a view */
} action;

/* Which of a step's actions an execution takes. */
typedef enum step_mode { DENSE_MODE, LOOKUP_MODE, MEMCHECK_MODE } step_mode;

/* A lane's table has its own spaces, and then a slot and a note for each of the first ranks that a
 * pass awaits. The last pair takes all further ranks, and no step is bound to it. */
enum { UNBOUND = SPACE_NONE, BOUND_PEERS = 15, BASES = SPACES + 2 * (BOUND_PEERS + 1) };

/* It also fills in fields that some steps have no other use for. An await's with.owner becomes the
 * rank that is awaited next, or -1, and its `bytes` 0 unless they are worth fetching ahead of the
 * signal. A summand's `peer` becomes its distance from the sum. */
void plan_bind(plan *steps, int local_rank, bool has_kernel);

#endif
