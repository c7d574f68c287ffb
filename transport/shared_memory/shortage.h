/* Finds shared memory for a frame or a new team, even when the rank's share is nearly used up.
 * leases.c and spill.c call this, with the memory manager's lock held.
 *
 * Ranks may use teams in different orders, so memory that one team holds may be released only after
 * another team has made progress. To avoid deadlock, the last part of a share goes only to a frame
 * whose call all of the node's members have started. Among such frames, the team with the lowest
 * identity is *first in line*, which all ranks agree on. Only if that team gets no slot for a while
 * is the pool extended. */
#ifndef TRANSPORT_SHARED_MEMORY_SHORTAGE_H
#define TRANSPORT_SHARED_MEMORY_SHORTAGE_H

#include "transport/shared_memory/team_memory.h"

/* find_slot and find_page return NO_HANDLE if the frame has to wait. A slot has 2^bits bytes. Set
 * `can_wait` if the team holds memory of earlier frames: those can always finish first, so this
 * frame needs none of the last part of the share. */
pool_handle find_slot(team_memory *holder, const frame *wanted, int bits, bool can_wait);
pool_handle find_page(team_memory *holder, const frame *wanted);
/* Finds a header for a new team, which cannot wait. Returns NO_HANDLE if there is no room. */
pool_handle find_header(memory_manager *own);

#endif
