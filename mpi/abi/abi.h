/* What differs between Open MPI's ABI and MPICH's. Each one's header defines the same names:
 *
 *   HOST_CALLS_BACK              the host's waits can call libcoll's progress
 *   HOST_DRIVES_LISTED_REQUESTS  some of the host's requests move on only in calls that list them
 *   HOST_SHARES_INNER_TYPES      MPI_Type_get_contents gives the inner types, not copies of them
 *   HANDLES_NEED_CONVERSION      Fortran's handles differ from C's
 *   FROM_FORTRAN, TO_FORTRAN     convert a handle
 *   IN_FORTRAN(X, name, ...)     expands X for each Fortran symbol of a call that goes round MPI_*
 *   FORTRAN_COLLECTIVES(X)       the collectives that have such symbols
 *   FORTRAN_STATUS(ES)_IGNORE    the symbol whose address stands for that constant
 *   IF_MPIX_PERSISTENT(...)      keeps its arguments if persistent collectives have MPIX_ names */
#ifndef MPI_ABI_ABI_H
#define MPI_ABI_ABI_H

#include <mpi.h>

#ifdef OPEN_MPI
#include "mpi/abi/openmpi.h"
#else
#include "mpi/abi/mpich.h"
#endif

#endif
