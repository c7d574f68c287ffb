/* Running far ahead of readers that have stopped. Programs rely on their MPI to buffer thousands of
 * short calls, as when a root sends a message after its bcasts that a peer receives before them. So
 * a writer whose short ring stays full goes on in a spill ring, which frames.h lets readers find.
 */
#ifndef TRANSPORT_SHARED_MEMORY_SPILL_H
#define TRANSPORT_SHARED_MEMORY_SPILL_H

#include "transport/shared_memory/team_memory.h"

/* A spilled frame may have a slot of up to this length beyond its team's budget. */
#define LONGEST_SPILLED_SLOT (8 * KIB)

/* These are for a frame whose own cell is not free, under the lender's lock. The first says whether
 * the frame may follow the one before into the spill ring, without a look at its readers. */
bool spill_goes_on(const team_memory *holder, const frame *wanted);
/* Returns the frame's cell there, or NULL if it has to wait. */
cell *spill_take_cell(team_memory *holder, const frame *wanted);

#endif
