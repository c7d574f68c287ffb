/* Blocks that are shorter than the room that their receiver gives them. MPI forbids that, but its
 * libraries let it pass, and programs give their buffer's capacity as the count.
 *
 * The receiver starts with the plan for its room, and learns the real length from a stamp, a signal
 * or a message. It then takes the plan for that length, and goes on in it from the same step. So
 * whatever a plan does before such a step must also suit every shorter length. */
#ifndef RUNTIME_EXECUTION_SHORTER_BLOCKS_H
#define RUNTIME_EXECUTION_SHORTER_BLOCKS_H

#include "runtime/execution/execution.h"

/* What a signal carries: a short bcast's length lies above the bits that frames.h keeps. */
static ALWAYS_INLINE uint32_t signal_digest_of(const execution *active)
{
    return (uint32_t)(active->mark.digest + active->program->follows_root *
                                                active->operation->bytes * (HANDOFF_MASK + 1));
}

/* These return whether the step is taken. If not, either there is a fault, or the plan is outdated.
 */
/* For a stamp step that checks, and has found something else than its own stamp. */
bool follow_stamp(execution *active, const lane *mine, const step *check);
/* For an await, whose rank's signal has another digest. */
bool follow_signal(execution *active, const step *await, const cell *theirs);
/* For a wait of a bcast that follows its root, once its messages are done. */
bool follow_message(execution *active, const step *wait);

/* Replaces an outdated plan. Returns false after a fault. */
bool execution_replan(execution *active);
/* For an execution that has ended. */
void shortening_free(execution *active);

#endif
