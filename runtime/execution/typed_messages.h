/* Messages whose data has holes in the user's memory. A short one gets a dense copy until its
 * batch has been awaited. The shim packs a long one itself, piece by piece. */
#ifndef RUNTIME_EXECUTION_TYPED_MESSAGES_H
#define RUNTIME_EXECUTION_TYPED_MESSAGES_H

#include "runtime/execution/user_memory.h"

/* Sets `stream`, or else points `data` at the copy. Returns NULL after a fault, and otherwise where
 * the shim may note the length of a shorter message. */
size_t *typed_message_start(execution *active, const lane *mine, message_batch *batch, region *data,
                            bool is_received, shim_stream **stream);
/* Once the batch's messages are done. */
void typed_messages_finish(execution *active, message_batch *batch);
void typed_messages_abandon(message_batch *batch);

#endif
