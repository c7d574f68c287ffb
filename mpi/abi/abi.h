/* The ABI of the <mpi.h> at hand. Each ABI's header defines the three macros of entries.h that
 * differ, and these:
 *
 *   HAS_FORTRAN_ENTRIES          some Fortran calls go round MPI_*
 *   HANDLES_NEED_CONVERSION      Fortran's handles differ from C's
 *   FROM_FORTRAN, TO_FORTRAN     convert a handle
 *   FORTRAN_STATUS(ES)_IGNORE    the symbol whose address stands for that constant
 *
 * How a library of that ABI behaves is found out at run time: see host/library.h. */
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
