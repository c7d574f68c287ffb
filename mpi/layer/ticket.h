/* libcoll's requests, as the program sees them. A ticket's handle is a persistent request of the
 * host's that is never started, so the host takes it for an inactive one in any list. */
#ifndef MPI_LAYER_TICKET_H
#define MPI_LAYER_TICKET_H

#include "mpi/layer/communicator.h"
#include "mpi/layer/staging.h"
#include "runtime/teams/submit.h"

typedef enum ticket_state {
    TICKET_INACTIVE,
    TICKET_RUNNING,
    TICKET_SETTLED /* the results are in the user's buffers, but no wait has said so */
} ticket_state;

typedef struct ticket {
    _Atomic(MPI_Request) handle; /* MPI_REQUEST_NULL while it has given its own back */
    ticket_state state;
    bool persistent;
    int error;
    coll_request *request;
    staging stage;
    const communicator *on;
    MPI_Comm comm;
    struct ticket *next; /* among the spare or orphaned ones, or those that a wait lists */
    int index;           /* in that wait's array */
    struct ticket *next_made;
} ticket;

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
/* Lets the requests that the program has left run out, without touching its types' buffers. */
void tickets_stop(void);

#endif
