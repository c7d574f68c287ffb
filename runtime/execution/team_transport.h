/* Everything that the executor needs to reach the other members of a team: the node's shared
 * memory, the network, and the team's layout. Each team contains one, which runtime/teams/ fills in
 * and which must outlive the team's executions. Tests give the executor a made-up one. */
#ifndef RUNTIME_EXECUTION_TEAM_TRANSPORT_H
#define RUNTIME_EXECUTION_TEAM_TRANSPORT_H

#include "topology/layout.h"
#include "transport/network/shim.h"
#include "transport/shared_memory/heap_windows.h"
#include "transport/shared_memory/leases.h"

/* Counts of the messages that this process has sent and received through the shim. */
typedef struct traffic_counts {
    _Atomic uint64_t messages_sent, messages_received, bytes_sent;
} traffic_counts;

typedef struct team_transport {
    int rank, local_rank;
    layout *layout;
    node_team *node; /* NULL without shared memory */
    shim *shim;
    traffic_counts *traffic;
    /* So many calls may run at once, counted from the oldest unfinished one. A power of two. */
    unsigned window;
    /* A message carries its receiver's number for the team. NULL if all have this rank's. */
    uint32_t number, *numbers;
    uint32_t *debts;    /* by rank: the bytes sent to it since it was last known to keep up */
    char *spare_memory; /* the team's small block of private_memory.h, or NULL */
    bool under_memcheck;
    /* The kernel can copy between processes; if not, only shared buffers allow a single copy. */
    bool kernel_copies;
    heap_windows *heap_windows; /* the mappings of peers' shared heaps, or NULL */
} team_transport;

static inline uint32_t team_number_of(const team_transport *team, int rank)
{
    return team->numbers ? team->numbers[rank] : team->number;
}

#endif
