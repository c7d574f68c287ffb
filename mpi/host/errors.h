/* Failures, as MPI has them. Inside the layer a function returns MPI_SUCCESS or an error class,
 * with the reason in coll_error_message(). */
#ifndef MPI_HOST_ERRORS_H
#define MPI_HOST_ERRORS_H

#include "mpi/host/library.h"

/* No error, and nothing was done: the call is the host's, on all ranks alike. */
enum { FOR_HOST = -1 };

#define no_memory() fail(MPI_ERR_NO_MEM, "out of memory")

/* The class of the runtime's failure. Prints the reason, which no class can tell. */
int error_from_runtime(coll_status status) __attribute__((cold));
/* Calls the communicator's handler, and returns the class if that returns. */
int error_raise(MPI_Comm comm, int error) __attribute__((cold));
bool errors_are_fatal_on(MPI_Comm comm);
/* With nowhere to note a refusal, this rank would take another way than the rest. */
void abort_for_memory(MPI_Comm comm) __attribute__((cold));
/* After a failed start, end or making of a team. */
void abort_if_out_of_step(void) __attribute__((cold));

#endif
