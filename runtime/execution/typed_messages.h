/* Messages whose data has holes in the user's memory. A short one gets a dense copy until its
 * lane's next wait. The shim packs a long one itself, piece by piece. */
#ifndef RUNTIME_EXECUTION_TYPED_MESSAGES_H
#define RUNTIME_EXECUTION_TYPED_MESSAGES_H

#include "runtime/execution/user_memory.h"

/* Sets `stream`, or else points `data` at the copy. Returns false after a fault. */
bool typed_message_start(execution *active, lane *mine, region *data, bool is_received,
                         shim_stream **stream);
/* Once the lane's messages are done. */
void typed_messages_finish(execution *active, lane *mine);
void typed_messages_abandon(lane *mine);

#endif
