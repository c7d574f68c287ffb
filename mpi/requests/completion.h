/* Implements MPI's waits and tests for lists that mix libcoll's requests (served_request.h) with
 * the host's. The C and Fortran entry points call it on the program's threads. As in MPI, only one
 * thread at a time may complete a given request. The functions return what the MPI function should,
 * having raised any error. */
#ifndef MPI_REQUESTS_COMPLETION_H
#define MPI_REQUESTS_COMPLETION_H

#include "mpi/requests/directory.h"
#include "mpi/requests/lifetime.h"

typedef enum amount { ALL, ANY, SOME } amount;
/* A peek is MPI_Request_get_status: a test that leaves the requests as they are. */
typedef enum manner { WAIT, TEST, PEEK } manner;

/* The arguments of any wait or test. A call for a single request is ANY on a list of one. */
typedef struct completion {
    amount amount;
    manner manner;
    int count;
    MPI_Request *requests;
    int *flag;    /* the result of a test or peek of ALL or ANY */
    int *found;   /* the index for ANY (NULL for a single request), or the count for SOME */
    int *indices; /* the indices of the completed requests, for SOME */
    MPI_Status *statuses;
    bool is_converted; /* the handles came from Fortran, so the whole list has just been scanned */
} completion;

void completion_start(void);

/* Waits for or tests a list that has at least one active served request. */
int requests_complete(completion wanted);
/* Waits for a list of the host's requests as the host would, but keeps libcoll's progressing. */
int requests_wait_for_host(completion wanted);
/* MPI_Wait for an active served request. */
int request_wait(served_request *own, MPI_Request *handle, MPI_Status *status);
/* MPI_Startall for a list that has at least one served request. */
int requests_start(int count, MPI_Request *requests);

static inline int request_wait_for_host(MPI_Request *request, MPI_Status *status)
{
    return requests_wait_for_host((completion){ANY, WAIT, 1, request, .statuses = status});
}

#endif
