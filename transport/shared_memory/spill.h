/* Lets a writer run far ahead of readers that have stopped. Programs rely on their MPI to buffer
 * thousands of short calls: for example, a root sends a message after its bcasts, and a peer
 * receives it before them. So a writer whose short ring stays full continues in a *spill ring*,
 * where frame_cell (frames.h) finds its cells. leases.c calls this with the memory manager's lock
 * held, for a frame whose usual cell is not free. */
#ifndef TRANSPORT_SHARED_MEMORY_SPILL_H
#define TRANSPORT_SHARED_MEMORY_SPILL_H

#include "transport/shared_memory/team_memory.h"

/* A spilled frame may have a slot of up to this length beyond its team's budget. */
#define LONGEST_SPILLED_SLOT (8 * KIB)

/* Whether the frame may follow the previous one into the spill ring, without checking its readers
 * again. */
bool spill_goes_on(const team_memory *holder, const frame *wanted);
/* Returns the frame's cell in the spill ring, or NULL if the frame has to wait. */
cell *spill_take_cell(team_memory *holder, const frame *wanted);

#endif
