/* A lane's messages: the steps that send, receive and wait. */
#ifndef RUNTIME_EXECUTION_TRANSFERS_H
#define RUNTIME_EXECUTION_TRANSFERS_H

#include "runtime/execution/user_memory.h"

/* Returns false if the step has to wait, or has a fault. */
bool take_message_step(execution *active, lane *mine, const step *now);
void messages_abandon(execution *active, lane *mine);

/* Starts a message in place of a single copy, with a rank of the team. Returns false after a fault.
 */
bool start_in_place_of_copy(execution *active, lane *mine, int batch, region data, int rank,
                            bool sends, bool is_pulled);
/* Whether the batches with these bits are done, and closed. Returns false after a fault too. */
bool messages_are_done(execution *active, lane *mine, unsigned batches);

#endif
