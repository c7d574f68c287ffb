/* libcoll's requests, as the program sees them. A ticket's handle is a persistent request of the
 * host's that is never started, so the host takes it for an inactive one in any list. */
#ifndef MPI_LAYER_TICKET_H
#define MPI_LAYER_TICKET_H

#include "mpi/layer/communicator.h"
#include "mpi/layer/staging.h"
#include "runtime/operation.h"

typedef enum ticket_state {
    TICKET_INACTIVE,
    TICKET_RUNNING,
    TICKET_SETTLED /* the results are in the user's buffers, but no wait has said so */
} ticket_state;

typedef struct ticket {
    MPI_Request handle;
    ticket_state state;
    bool persistent;
    int error;
    coll_request *request;
    staging stage;
    const communicator *on;
    MPI_Comm comm;
    struct ticket *next; /* among the spare or orphaned ones, or those that a wait lists */
    int index;           /* in that wait's array */
} ticket;

/* An open hash table by handle. Tickets are never removed, so readers need no lock. */
typedef struct ticket_directory {
    int bits;
    struct ticket_directory *older;
    _Atomic(ticket *) places[];
} ticket_directory;

extern _Atomic(ticket_directory *) tickets __attribute__((visibility("hidden")));

/* NULL for a request of the host's. */
static inline ticket *ticket_of(MPI_Request handle)
{
    ticket_directory *all = atomic_load_explicit(&tickets, memory_order_acquire);
    if (!all)
        return NULL;
    size_t last = ((size_t)1 << all->bits) - 1;
    for (size_t place = handle_hash((uintptr_t)handle, all->bits);; place = (place + 1) & last) {
        ticket *found = atomic_load_explicit(&all->places[place], memory_order_acquire);
        if (!found || found->handle == handle)
            return found;
    }
}

/* Starts a nonblocking operation or prepares a persistent one, and takes its staging over, which
 * may be NULL. This and the next return what the MPI function should, having raised any error. */
int ticket_issue(communicator *on, const operation *wanted, staging *stage, bool persistent,
                 MPI_Request *handle);
int ticket_start(ticket *own);
/* Whether an active ticket is settled now. Without `wait` it moves nothing on. */
bool ticket_settle(ticket *own, bool wait);
/* Raises and returns a settled ticket's error. With the user's handle, it also ends the ticket's
 * run, as a wait does. */
int ticket_conclude(ticket *own, MPI_Request *handle);
/* An active one runs on, unseen. */
void ticket_free(ticket *own);
void tickets_stop(void);

#endif
