/* What lends a process's shared memory to its teams. leases.h has its functions. */
#ifndef TRANSPORT_SHARED_MEMORY_LENDER_H
#define TRANSPORT_SHARED_MEMORY_LENDER_H

#include "support/ticks.h"
#include "transport/shared_memory/trading.h"

/* A process has one. Any thread may call. */
typedef struct lender {
    atomic_bool locked;
    allocator memory;
    slot_stock stock;
    struct tenant *hand; /* in the circle of all teams: the next to be asked for memory */
    struct tenant *oldest_closed, **closed_end;
    int closed_with_slots;
    struct tenant *spare; /* the private memory of teams that have gone */
    int spare_count;
    /* For shortage.h. */
    const struct tenant *first_in_line;
    deadline place_in_line, next_reclaim, next_extension;
    ticks patience;
    bool is_short;
} lender;

#endif
