/* Performs the executor's steps that send, receive and wait, through the shim. A lane's messages
 * belong to "batches", each of which is awaited as a whole. This part also builds the tags, and
 * slows a sender that has run far ahead of its receiver. It never polls the network; the executor's
 * caller does. */
#ifndef RUNTIME_EXECUTION_TRANSFERS_H
#define RUNTIME_EXECUTION_TRANSFERS_H

#include "runtime/execution/user_memory.h"

/* Returns false if the step has to wait, or has a fault. */
bool take_message_step(execution *active, lane *mine, const step *now);
void messages_abandon(execution *active, lane *mine);

/* Starts a message to or from `rank` of the team, in place of a single copy. Returns false after a
 * fault. */
bool start_in_place_of_copy(execution *active, lane *mine, int batch, region data, int rank,
                            bool sends, bool is_pulled);
/* Whether the batches whose bits are set in `batches` are done. Closes those that are. Also returns
 * false after a fault. */
bool messages_are_done(execution *active, lane *mine, unsigned batches);

#endif
