/* Turns libcoll's failures into MPI errors. Inside the layer a function returns MPI_SUCCESS, an
 * error class or FOR_HOST, and leaves the reason in the thread's coll_error_message(). The error is
 * raised once, with error_raise, just before the MPI function returns. */
#ifndef MPI_HOST_ERRORS_H
#define MPI_HOST_ERRORS_H

#include "mpi/host/library.h"

/* Not an error: libcoll has done nothing, and the host must serve the call, on all ranks alike. */
enum { FOR_HOST = -1 };

#define no_memory() fail(MPI_ERR_NO_MEM, "out of memory")

/* Returns the MPI error class for a runtime failure. Also prints the reason, which a class cannot
 * convey. */
int error_from_runtime(coll_status status) __attribute__((cold));
/* Calls the communicator's handler, and returns the class if that returns. */
int error_raise(MPI_Comm comm, int error) __attribute__((cold));
bool errors_are_fatal_on(MPI_Comm comm);
/* Aborts the job when there is no memory for a communicator's record. Without the record, this rank
 * could route later calls differently from the other ranks. */
void abort_for_memory(MPI_Comm comm) __attribute__((cold));
/* Call after failing to start or end the job, or to make a team. Aborts the job if the other ranks
 * would otherwise wait for this one. */
void abort_if_out_of_step(void) __attribute__((cold));

#endif
