/* The program's calls as the profile sees them, with their time in the host too. The entry points
 * that use this take the place of the usual ones, so a job without a profile pays nothing. */
#ifndef MPI_CALLS_OBSERVED_H
#define MPI_CALLS_OBSERVED_H

#include "mpi/calls/call.h"
#include "runtime/profile/recording/observation.h"

/* Begins the observation, and serves the call unless it is the host's turn. Returns as call_serve
 * does. */
int observed_serve(observation *seen, const mpi_call *call);
/* Once libcoll or the host has returned this result. */
void observed_conclude(observation *seen, const mpi_call *call, int result);

#endif
