/* A request that libcoll serves. The program's handle for it is a persistent request of the
 * host's that is never started, so the host takes it for an inactive one in any list. */
#ifndef MPI_REQUESTS_SERVED_REQUEST_H
#define MPI_REQUESTS_SERVED_REQUEST_H

#include "mpi/communicators/communicator.h"
#include "mpi/gpu/mirror.h"

typedef enum served_state {
    SERVED_INACTIVE,
    SERVED_RUNNING,
    SERVED_SETTLED /* the results are in the user's buffers, but no wait has said so */
} served_state;

typedef struct served_request {
    _Atomic(MPI_Request) handle; /* MPI_REQUEST_NULL while it has given its own back */
    served_state state;
    bool persistent;
    int error;
    coll_request *request;
    const communicator *on;
    MPI_Comm comm;
    mirrors staged;              /* of its device buffers */
    struct served_request *next; /* among the spare or orphaned ones, or those that a wait lists */
    int index;                   /* in that wait's array */
    struct served_request *next_made;
} served_request;

#endif
