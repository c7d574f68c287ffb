/* Binding works out once, when a plan is built (program.c), what the executor would otherwise look
 * up in every call. Each step gets the quickest action that can perform it, and each of its
 * operands an index into the table of base addresses that a lane keeps (execution.h). At run time,
 * an await fills in the table's entries for the awaited rank's note and slot. */
#ifndef RUNTIME_EXECUTION_BINDING_H
#define RUNTIME_EXECUTION_BINDING_H

#include "algorithms/plan/plan.h"

typedef enum action {
    ANY_STEP,   /* the general case: dispatches on the step's kind, and looks its operands up */
    COPY_WORDS, /* a copy of 8 to 16 bytes */
    COPY_DENSE,
    CALL_KERNEL,
    SKIP_SUMMANDS,
    SIGNAL,
    AWAIT_NOTE,
    AWAIT_SLOT, /* an await that also finds the slot, and may prefetch data before the signal */
    /* In a section with views (views.h): offers, awaits, sums, and steps that have a condition or
     * read a view. */
    STEP_AMONG_VIEWS
} action;

/* Each step has one action for each mode. DENSE_MODE uses the bound addresses, LOOKUP_MODE finds
 * the user's memory through user_memory.h, and MEMCHECK_MODE also tells Valgrind of shared
 * writes. */
typedef enum step_mode { DENSE_MODE, LOOKUP_MODE, MEMCHECK_MODE } step_mode;

/* A lane's table has the bases of this rank's own spaces, and then a slot and a note for each of
 * the first BOUND_PEERS ranks that a pass awaits. All further ranks share the last pair, to which
 * no step is bound. */
enum { UNBOUND = SPACE_NONE, BOUND_PEERS = 15, BASES = SPACES + 2 * (BOUND_PEERS + 1) };

/* Binds the plan in place. This also reuses fields for which some steps have no other use. An
 * await's with.owner becomes the rank that is awaited next, or -1, and its `bytes` become 0 unless
 * they are worth prefetching before the signal. A summand's `peer` becomes its distance from the
 * sum. */
void plan_bind(plan *steps, int local_rank, bool has_kernel);

#endif
