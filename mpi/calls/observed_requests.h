/* For the profile: the time of waits and tests, for libcoll's collectives and the host's alike. */
#ifndef MPI_CALLS_OBSERVED_REQUESTS_H
#define MPI_CALLS_OBSERVED_REQUESTS_H

#include "mpi/host/library.h"
#include "runtime/profile/recording/observation.h"

/* Notes the request of a collective that the host has started or prepared. */
void observed_requests_add(MPI_Request handle, const observation *seen);
/* Goes in front of the entry points for requests that are installed. */
void install_observed_requests(void);

#endif
