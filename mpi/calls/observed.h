/* Times the program's collectives for the profile, including those that the host serves. An entry
 * point calls observed_serve, then the host if need be, and then observed_conclude, all on one
 * thread. These entry points are installed in place of the usual ones only if a profile is wanted,
 * so other jobs pay nothing. */
#ifndef MPI_CALLS_OBSERVED_H
#define MPI_CALLS_OBSERVED_H

#include "mpi/calls/call.h"
#include "runtime/profile/recording/observation.h"

/* The size of a type, for the profile. A call's arguments may be unchecked yet, so a null type
 * counts as 0 bytes. */
size_t type_bytes_of(MPI_Datatype type);

/* Begins the observation and serves the call, unless COLL_COMPARE assigns it to the host. Returns
 * what call_serve returns. */
int observed_serve(observation *seen, const mpi_call *call);
/* Ends the observation, once libcoll or the host has returned `result`. */
void observed_conclude(observation *seen, const mpi_call *call, int result);

#endif
