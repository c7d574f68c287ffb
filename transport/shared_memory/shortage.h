/* Finding shared memory for a frame, also when the rank's share is nearly used up. All of it runs
 * under the lender's lock.
 *
 * Ranks may use teams in different orders, so memory that one team holds may come back only after
 * another has had some. Therefore the last part of a share goes only to frames whose call all of
 * the node's members have started, and among those to the team with the lowest identity, which
 * all ranks agree on. Only if that gets nothing for a while is the pool extended. */
#ifndef TRANSPORT_SHARED_MEMORY_SHORTAGE_H
#define TRANSPORT_SHARED_MEMORY_SHORTAGE_H

#include "transport/shared_memory/team_memory.h"

/* These return NO_HANDLE if the frame has to wait. A slot has 2^bits bytes. A team that holds
 * memory of frames before this one `can_wait`, since those can always finish first. */
pool_handle find_slot(team_memory *holder, const frame *wanted, int bits, bool can_wait);
pool_handle find_page(team_memory *holder, const frame *wanted);
/* For a new team, which cannot wait. NO_HANDLE if there is no room. */
pool_handle find_header(memory_manager *own);

#endif
