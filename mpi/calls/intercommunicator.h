/* Blocking barrier, bcast, reduce and allreduce between two groups: libcoll's own collective inside
 * each group, and the MPI library's messages between the groups' first ranks. */
#ifndef MPI_CALLS_INTERCOMMUNICATOR_H
#define MPI_CALLS_INTERCOMMUNICATOR_H

#include "mpi/calls/call.h"

/* As call_serve, which it is given for the calls inside a group. */
int intercommunicator_serve(const mpi_call *call, communicator *on,
                            int (*serve)(const mpi_call *call));

#endif
