/* Completing lists of requests in which libcoll's and the host's are mixed. */
#ifndef MPI_REQUESTS_COMPLETION_H
#define MPI_REQUESTS_COMPLETION_H

#include "mpi/requests/directory.h"
#include "mpi/requests/lifetime.h"

typedef enum amount { ALL, ANY, SOME } amount;
/* A peek is MPI_Request_get_status: a test that leaves the requests as they are. */
typedef enum manner { WAIT, TEST, PEEK } manner;

/* The arguments of any wait or test. Those for one request are ANY of one. */
typedef struct completion {
    amount amount;
    manner manner;
    int count;
    MPI_Request *requests;
    int *flag;    /* in a test or peek of ALL or ANY */
    int *found;   /* the index for ANY, or NULL for one request; the count for SOME */
    int *indices; /* for SOME */
    MPI_Status *statuses;
    bool is_converted; /* from Fortran's handles, which took a pass over the whole list */
} completion;

void completion_start(void);

/* For a list with at least one active served request. */
int requests_complete(completion wanted);
/* For a list with none. It waits as the host does, while libcoll's requests keep pace. */
int requests_wait_for_host(completion wanted);
/* MPI_Wait for an active served request. */
int request_wait(served_request *own, MPI_Request *handle, MPI_Status *status);
/* For a list with at least one served request. */
int requests_start(int count, MPI_Request *requests);

static inline int request_wait_for_host(MPI_Request *request, MPI_Status *status)
{
    return requests_wait_for_host((completion){ANY, WAIT, 1, request, .statuses = status});
}

#endif
