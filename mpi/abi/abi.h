/* Selects the header for the ABI of the <mpi.h> being compiled against; mpi/ is compiled once for
 * each ABI. Each ABI's header redefines IN_FORTRAN, FORTRAN_COLLECTIVES and IF_MPIX_PERSISTENT of
 * entries.h, and defines these macros:
 *
 * HAS_FORTRAN_ENTRIES says that some Fortran calls bypass the C MPI_* functions.
 * HANDLES_NEED_CONVERSION says that Fortran's handles differ from C's, and FROM_FORTRAN and
 * TO_FORTRAN convert one. FORTRAN_STATUS_IGNORE and FORTRAN_STATUSES_IGNORE name the symbols whose
 * addresses stand for those constants.
 *
 * How a particular library of the ABI behaves is found out at run time: see mpi/host/library.h. */
#ifndef MPI_ABI_ABI_H
#define MPI_ABI_ABI_H

#include "mpi/abi/entries.h"

#include <mpi.h>

#undef IN_FORTRAN
#undef FORTRAN_COLLECTIVES
#undef IF_MPIX_PERSISTENT

#if defined(MPI_ABI_VERSION) && MPI_ABI_VERSION > 0
#include "mpi/abi/standard.h"
#elif defined(OPEN_MPI)
#include "mpi/abi/openmpi.h"
#else
#include "mpi/abi/mpich.h"
#endif

#endif
