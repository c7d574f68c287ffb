/* Handles a block that is shorter than its "room", the length that its receiver has posted. MPI
 * forbids that, but its libraries let it pass, and programs give their buffer's capacity as the
 * count. The executor and transfers.c call in here when they meet an unexpected length.
 *
 * The receiver starts with the plan for its room, and learns the real length from a stamp, a signal
 * or a message. That plan is then "outdated": the receiver builds the one for the real length, and
 * goes on in it from the same step. So whatever a plan does before such a step must also suit every
 * shorter length. */
#ifndef RUNTIME_EXECUTION_SHORTER_BLOCKS_H
#define RUNTIME_EXECUTION_SHORTER_BLOCKS_H

#include "runtime/execution/execution.h"

/* The digest that this call's signals carry. A bcast that follows its root adds its length, above
 * the hand-off bits that frames.h reserves. */
static ALWAYS_INLINE uint32_t signal_digest_of(const execution *active)
{
    return (uint32_t)(active->mark.digest + active->program->follows_root *
                                                active->operation->bytes * (HANDOFF_MASK + 1));
}

/* The three follow_* functions return whether the step is taken. If it is not, there is a fault,
 * the plan is outdated, or the step must wait for earlier ones. */
/* Handles a STEP_CHECK that has found a stamp other than the one expected. */
bool follow_stamp(execution *active, const lane *mine, const step *check);
/* Handles an await that has found a signal with another digest. */
bool follow_signal(execution *active, const step *await, const cell *theirs);
/* Handles a STEP_WAIT of a bcast that follows its root, once its messages are done. */
bool follow_message(execution *active, const step *wait);

/* Replaces an outdated plan. Returns false after a fault. */
bool execution_replan(execution *active);
/* Frees the replacement plan and lengths of an execution that has ended. */
void shortening_free(execution *active);

#endif
