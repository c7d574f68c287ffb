/* Settles whether every rank of the job has libcoll, before libcoll makes any collective call.
 * After a roll call (roll_call.h), only ranks that know of each other trade messages, and all get
 * the same answer. Without one, libcoll can only wait for all ranks, and end the job if some never
 * come. */
#ifndef MPI_PRELOAD_PRESENCE_H
#define MPI_PRELOAD_PRESENCE_H

#include "mpi/preload/host_symbols.h"

#include <stdbool.h>

#define all_present_in_world FOR_ABI(all_present_in_world)
#define all_present_in_session FOR_ABI(all_present_in_session)

/* At the end of MPI_Init. Where it returns false, one rank has said why. */
bool all_present_in_world(void);
/* The same for a session's group of all ranks. Where it returns true, it has made a communicator of
 * them. It uses none of the program's, so the ranks may call it after making different ones. */
bool all_present_in_session(MPI_Group job, MPI_Comm *all);

#endif
