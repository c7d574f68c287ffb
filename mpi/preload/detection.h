/* Finds out which ABI the process's MPI library has, from the symbols that it defines. lifetime.c
 * calls detect_abi once, after the host has started. Nothing here communicates. */
#ifndef MPI_PRELOAD_DETECTION_H
#define MPI_PRELOAD_DETECTION_H

#include "mpi/preload/attach.h"

/* Whether the program's calls reach another copy of libcoll first, which then does the work. */
bool is_behind_another_copy(void);
/* Returns the attacher for the host, which must have started. Returns NULL if libcoll has no layer
 * for it, or if another copy of libcoll comes before this one. Also makes the host's symbols
 * visible to the layer, in case Python has loaded them privately. */
const abi_attacher *detect_abi(void);

#endif
