/* MPI libraries buffer short messages, so a rank that only sends in a short rooted call or scan
 * leaves at once. Programs rely on that, though the standard does not promise it: the sender then
 * sends a message that the receiver takes before it makes the call. Measuring asks here
 * whether an algorithm would make such a program hang. Any thread may call. */
#ifndef ALGORITHMS_ONE_WAY_H
#define ALGORITHMS_ONE_WAY_H

#include "algorithms/call/algorithm.h"

/* The longest vector or block of such a call. It is Open MPI's eager limit in shared memory. */
#define LONGEST_ONE_WAY_CALL (4 * KIB)

/* How the data of such a call flows, from best to worst. */
typedef enum flow {
    FLOWS_ONE_WAY,
    FLOWS_IN_PIECES, /* one way, but in several frames, so that a sender soon runs out of room */
    FLOWS_BACK,      /* the first sender waits for a rank, or a rank waits for the last receiver */
    FLOW_LACKS_MEMORY
} flow;

/* The configuration must be complete. Returns FLOWS_ONE_WAY for work that is no such call. */
flow configuration_flow(const configuration *how, const workload *work);

#endif
