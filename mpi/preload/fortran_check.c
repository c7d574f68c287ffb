#include "mpi/preload/fortran_check.h"

#include "mpi/preload/symbols.h"

#include <string.h>

const char *unfit_fortran_bindings(void)
{
    /* Under the other ABIs, every Fortran call with a buffer reaches libcoll as a call from C. */
    if (strcmp(COLL_ABI, "openmpi") != 0)
        return NULL;
    int bytes = 0;
    HOST(PMPI_Type_size)(MPI_INTEGER, &bytes);
    if (bytes > (int)sizeof(int))
        return "its Fortran INTEGER is wider than a C int";
    /* From Open MPI 6 on, mpi_f08 calls take array descriptors and go straight to PMPI_*. */
    if (symbol_behind("mpi_allreduce_f08ts_"))
        return "its mpi_f08 calls with buffers (MPI_Allreduce_f08ts) go round libcoll";
    return NULL;
}
