/* The state of the memory manager, which allocates a process's share of the pool to its teams. Its
 * functions are in leases.h. The job holds the one instance. Any thread may call; `locked` is the
 * spin lock that guards the other fields. */
#ifndef TRANSPORT_SHARED_MEMORY_MEMORY_MANAGER_H
#define TRANSPORT_SHARED_MEMORY_MEMORY_MANAGER_H

#include "support/time/ticks.h"
#include "transport/shared_memory/slot_cache.h"

typedef struct memory_manager {
    atomic_bool locked;
    allocator memory;
    slot_cache cached_slots;
    /* The clock hand on the circular list of all teams: the next team to reclaim memory from. */
    struct team_memory *hand;
    struct team_memory *oldest_closed, **closed_end;
    int closed_with_slots;
    struct team_memory *spare; /* freed team_memory structs, kept for reuse */
    int spare_count;
    /* The remaining fields belong to shortage.c. */
    const struct team_memory *first_in_line;
    deadline place_in_line, next_reclaim, next_extension;
    ticks patience;
    bool is_short;
} memory_manager;

#endif
