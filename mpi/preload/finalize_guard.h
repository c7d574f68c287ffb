/* Keeps MPICH 3.4 to 4.1 over UCX's TCP from hanging in MPI_Finalize because of connections that
 * libcoll's own calls have opened; finalize_guard.c explains the fault. attach.c calls it, whether
 * the layer starts or not. It is compiled once for each ABI. */
#ifndef MPI_PRELOAD_FINALIZE_GUARD_H
#define MPI_PRELOAD_FINALIZE_GUARD_H

#include "mpi/preload/host_symbols.h"

#include <stdbool.h>

#define finalize_can_hang FOR_ABI(finalize_can_hang)
#define finalize_guard_prepare FOR_ABI(finalize_guard_prepare)
#define finalize_guard_line_up FOR_ABI(finalize_guard_line_up)

/* Whether a job of this size may need the guard, which works only if every rank has libcoll. */
bool finalize_can_hang(int size);
/* Both functions are collective. Call finalize_guard_prepare before libcoll opens UCX, and
 * finalize_guard_line_up as late as possible before the host's finalize. */
void finalize_guard_prepare(MPI_Comm all, int size);
void finalize_guard_line_up(void);

#endif
