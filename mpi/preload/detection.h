/* Which MPI the process has. */
#ifndef MPI_PRELOAD_DETECTION_H
#define MPI_PRELOAD_DETECTION_H

#include "mpi/preload/attach.h"

/* Whether the program's calls reach another copy of libcoll first, which then does the work. */
bool is_behind_another_copy(void);
/* For an MPI that has started. NULL if libcoll has no layer for it, or if another copy of libcoll
 * is in front of this one. Makes its symbols visible to the layer, where Python has loaded them
 * privately. */
const abi_attacher *detect_abi(void);

#endif
