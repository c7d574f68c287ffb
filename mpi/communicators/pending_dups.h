/* The teams of communicators that MPI_Comm_idup is still making. Such a one cannot be given an
 * attribute yet, so it inherits one that its parent has for the length of the call. */
#ifndef MPI_COMMUNICATORS_PENDING_DUPS_H
#define MPI_COMMUNICATORS_PENDING_DUPS_H

#include "mpi/host/library.h"

void pending_dups_start(void);
/* Frees the teams that no call has claimed. */
void pending_dups_stop(void);

/* These two bracket the host's MPI_Comm_idup, if the first returns true. */
bool pending_dup_begin(MPI_Comm parent, coll_team *team, int topology);
void pending_dup_end(MPI_Comm parent);

/* Whether the communicator has inherited. Its team is NULL, on all ranks, if one had no room. */
bool pending_dup_claim(MPI_Comm comm, coll_team **team, int *topology);

#endif
