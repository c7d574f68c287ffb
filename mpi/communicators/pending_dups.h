/* Holds the teams of communicators that MPI_Comm_idup is still making. Such a communicator cannot
 * be given an attribute yet. So its parent gets one for the length of the call, the host copies it
 * to the duplicate, and communicator.c claims the team from there on first use. Thread-safe;
 * pending_dup_begin and pending_dup_end must be called on the same thread. */
#ifndef MPI_COMMUNICATORS_PENDING_DUPS_H
#define MPI_COMMUNICATORS_PENDING_DUPS_H

#include "mpi/host/library.h"

void pending_dups_start(void);
/* Frees the teams that no call has claimed. */
void pending_dups_stop(void);

/* Call pending_dup_begin before the host's MPI_Comm_idup and, if it returns true, pending_dup_end
 * after it. */
bool pending_dup_begin(MPI_Comm parent, coll_team *team, int topology);
void pending_dup_end(MPI_Comm parent);

/* Returns whether `comm` has an unclaimed team from MPI_Comm_idup, and hands that over. *team is
 * NULL on all ranks if any rank had no room for it. */
bool pending_dup_claim(MPI_Comm comm, coll_team **team, int *topology);

#endif
