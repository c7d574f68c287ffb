/* What one rank reaches the other members of a team by. */
#ifndef RUNTIME_EXECUTION_TEAM_TRANSPORT_H
#define RUNTIME_EXECUTION_TEAM_TRANSPORT_H

#include "topology/layout.h"
#include "transport/network/shim.h"
#include "transport/shared_memory/heap_windows.h"
#include "transport/shared_memory/leases.h"

/* What a process has given to the shim, and asked of it. */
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
    uint32_t *debts;    /* by rank: what was sent to it since it was last known to keep up */
    char *spare_memory; /* for a short call's private spaces, or NULL */
    bool under_memcheck;
    bool kernel_copies; /* between processes. Without that, only shared buffers allow a single copy
                         */
    heap_windows *heap_windows; /* or NULL */
} team_transport;

static inline uint32_t team_number_of(const team_transport *team, int rank)
{
    return team->numbers ? team->numbers[rank] : team->number;
}

#endif
