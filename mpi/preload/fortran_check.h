/* Detects hosts whose Fortran bindings libcoll's entry points do not fit; attach.c asks before it
 * loads the layer. One rank's call from Fortran may meet another's from C, and a request may pass
 * between the two languages, so such a host keeps every call of the job. */
#ifndef MPI_PRELOAD_FORTRAN_CHECK_H
#define MPI_PRELOAD_FORTRAN_CHECK_H

#include "mpi/preload/host_symbols.h"

#define unfit_fortran_bindings FOR_ABI(unfit_fortran_bindings)

/* Says how the bindings of this process's host differ from what libcoll expects; or NULL. */
const char *unfit_fortran_bindings(void);

#endif
