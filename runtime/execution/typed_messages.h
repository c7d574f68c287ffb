/* Prepares messages whose data has holes in the user's memory, for transfers.c. A short message
 * gets a dense copy, which lives until its batch has been awaited. A long one becomes a "stream",
 * which the shim packs or unpacks piece by piece. */
#ifndef RUNTIME_EXECUTION_TYPED_MESSAGES_H
#define RUNTIME_EXECUTION_TYPED_MESSAGES_H

#include "runtime/execution/user_memory.h"

/* Adds a message to the batch. Sets *stream, or else points `data` at a dense copy. Returns NULL
 * after a fault, and otherwise the place where the shim may store the length of a shorter
 * message. */
size_t *typed_message_start(execution *active, const lane *mine, message_batch *batch, region *data,
                            bool is_received, shim_stream **stream);
/* Unpacks the received copies and releases all copies. The batch's messages must be done. */
void typed_messages_finish(execution *active, message_batch *batch);
void typed_messages_abandon(message_batch *batch);

#endif
