/* What lends a process's shared memory to its teams. leases.h has its functions. */
#ifndef TRANSPORT_SHARED_MEMORY_MEMORY_MANAGER_H
#define TRANSPORT_SHARED_MEMORY_MEMORY_MANAGER_H

#include "support/time/ticks.h"
#include "transport/shared_memory/slot_cache.h"

/* A process has one. Any thread may call. */
typedef struct memory_manager {
    atomic_bool locked;
    allocator memory;
    slot_cache cached_slots;
    struct team_memory *hand; /* in the circle of all teams: the next to be asked for memory */
    struct team_memory *oldest_closed, **closed_end;
    int closed_with_slots;
    struct team_memory *spare; /* the private memory of teams that have gone */
    int spare_count;
    /* For shortage.h. */
    const struct team_memory *first_in_line;
    deadline place_in_line, next_reclaim, next_extension;
    ticks patience;
    bool is_short;
} memory_manager;

#endif
