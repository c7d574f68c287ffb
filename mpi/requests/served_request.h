/* A "served request" is the MPI request of a nonblocking or persistent collective that libcoll
 * runs. The program's handle for it is a persistent request of the host's that is never started, so
 * the host takes it for an inactive one in any list. lifetime.h makes these structures and reuses
 * them; their memory stays valid until the layer stops. */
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
    _Atomic(MPI_Request) handle; /* MPI_REQUEST_NULL while a spare request has no handle */
    served_state state;
    bool persistent;
    int error;
    coll_request *request;
    const communicator *on;
    MPI_Comm comm;
    mirrors staged;              /* the host copies of its device buffers */
    struct served_request *next; /* links the spare or orphaned requests, or those of one wait */
    int index;                   /* its position in the array of the wait that lists it */
    struct served_request *next_made;
} served_request;

#endif
