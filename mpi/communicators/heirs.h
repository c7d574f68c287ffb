/* The teams of communicators that MPI_Comm_idup is still making. Such a one cannot be given an
 * attribute yet, so it inherits one that its parent has for the length of the call. */
#ifndef MPI_COMMUNICATORS_HEIRS_H
#define MPI_COMMUNICATORS_HEIRS_H

#include "mpi/host/library.h"

void heirs_start(void);
/* Frees the teams that no call has claimed. */
void heirs_stop(void);

/* These two bracket the host's MPI_Comm_idup, if the first returns true. */
bool heir_announce(MPI_Comm parent, coll_team *team, int topology);
void heir_hand_over(MPI_Comm parent);

/* Whether the communicator has inherited. Its team is NULL, on all ranks, if one had no room. */
bool heir_claim(MPI_Comm comm, coll_team **team, int *topology);

#endif
