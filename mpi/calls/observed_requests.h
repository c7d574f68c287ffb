/* Times waits and tests for the profile, and charges them to the collectives whose requests they
 * list, whether libcoll or the host serves those. Used only if a profile is wanted. A lock guards
 * the table of the host's requests, so any thread may wait. */
#ifndef MPI_CALLS_OBSERVED_REQUESTS_H
#define MPI_CALLS_OBSERVED_REQUESTS_H

#include "mpi/host/library.h"
#include "runtime/profile/recording/observation.h"

/* Notes the request of a collective that the host has started or prepared. */
void observed_requests_add(MPI_Request handle, const observation *seen);
/* Wraps the entry points for requests, which must have been installed already. */
void install_observed_requests(void);

#endif
