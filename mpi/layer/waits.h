/* Completing lists of requests in which libcoll's and the host's are mixed. */
#ifndef MPI_LAYER_WAITS_H
#define MPI_LAYER_WAITS_H

#include "mpi/layer/ticket_directory.h"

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
    int *found;   /* the index for ANY, the count for SOME */
    int *indices; /* for SOME */
    MPI_Status *statuses;
} completion;

/* For a list with at least one active ticket. */
int requests_complete(completion wanted);
/* For a list with at least one ticket. */
int requests_start(int count, MPI_Request *requests);
/* As the host's MPI_Wait for one of its own requests, while libcoll's keep pace. */
int request_wait_for_host(MPI_Request *request, MPI_Status *status);

#endif
