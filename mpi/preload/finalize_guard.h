/* Keeps old MPICHs from hanging at their end. */
#ifndef MPI_PRELOAD_FINALIZE_GUARD_H
#define MPI_PRELOAD_FINALIZE_GUARD_H

#include "mpi/preload/host_symbols.h"

#include <stdbool.h>

#define finalize_can_hang FOR_ABI(finalize_can_hang)
#define finalize_guard_prepare FOR_ABI(finalize_guard_prepare)
#define finalize_guard_line_up FOR_ABI(finalize_guard_line_up)

/* Whether a job of this size may need the guard, which takes libcoll on every rank. */
bool finalize_can_hang(int size);
/* All ranks call these together: the first before UCX is opened, the second as late as can be. */
void finalize_guard_prepare(MPI_Comm all, int size);
void finalize_guard_line_up(void);

#endif
