/* Settles whether every rank of the job has libcoll; attach.c asks before libcoll makes any
 * collective call. Every rank that has libcoll must call. After a roll call (roll_call.h), only
 * ranks that know of each other exchange messages, and all get the same answer. Without one,
 * libcoll can only wait for all ranks, and end the job if some never come. */
#ifndef MPI_PRELOAD_PRESENCE_H
#define MPI_PRELOAD_PRESENCE_H

#include "mpi/preload/host_symbols.h"

#include <stdbool.h>

#define all_present_in_world FOR_ABI(all_present_in_world)
#define all_present_in_session FOR_ABI(all_present_in_session)

/* Call at the end of MPI_Init. If it returns false, one rank has printed why. */
bool all_present_in_world(void);
/* Whether all ranks in `job`, a session's group of the whole job, have libcoll. If so, *all is a
 * new communicator of them. It uses none of the program's communicators, so the ranks may call it
 * after making different ones. */
bool all_present_in_session(MPI_Group job, MPI_Comm *all);

#endif
