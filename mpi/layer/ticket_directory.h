/* Finds a ticket by its handle: an open hash table that readers search without a lock. */
#ifndef MPI_LAYER_TICKET_DIRECTORY_H
#define MPI_LAYER_TICKET_DIRECTORY_H

#include "mpi/layer/ticket.h"

typedef struct ticket_directory {
    int bits;
    struct ticket_directory *older; /* kept, as a reader may still be in it */
    _Atomic(ticket *) places[];
} ticket_directory;

extern _Atomic(ticket_directory *) tickets __attribute__((visibility("hidden")));
/* Odd while a removal shifts entries, which can hide one from a reader. */
extern atomic_uint tickets_version __attribute__((visibility("hidden")));
/* How many the program holds. */
extern atomic_size_t tickets_in_use __attribute__((visibility("hidden")));

static inline bool tickets_are_in_use(void)
{
    return atomic_load_explicit(&tickets_in_use, memory_order_relaxed) > 0;
}

/* NULL for a request of the host's. */
static inline ticket *ticket_of(MPI_Request handle)
{
    while (tickets_are_in_use() && handle != MPI_REQUEST_NULL) {
        unsigned version = atomic_load_explicit(&tickets_version, memory_order_acquire);
        ticket_directory *all = atomic_load_explicit(&tickets, memory_order_acquire);
        if (!all)
            break; /* another thread is making the first */
        size_t last = ((size_t)1 << all->bits) - 1;
        ticket *found;
        for (size_t place = handle_hash((uintptr_t)handle, all->bits);
             (found = atomic_load_explicit(&all->places[place], memory_order_acquire));
             place = (place + 1) & last)
            if (atomic_load_explicit(&found->handle, memory_order_relaxed) == handle)
                return found;
        if (version % 2 == 0 &&
            version == atomic_load_explicit(&tickets_version, memory_order_relaxed))
            break;
    }
    return NULL;
}

bool ticket_directory_search(int count, const MPI_Request *requests, ticket_state at_least);

static inline bool lists_ticket(int count, const MPI_Request *requests, ticket_state at_least)
{
    return tickets_are_in_use() && requests && ticket_directory_search(count, requests, at_least);
}

/* One thread at a time may call these. A ticket's memory must outlive the directory. */
bool ticket_directory_add(ticket *own);
void ticket_directory_remove(const ticket *own);
void ticket_directory_free(void);

#endif
