/* The exact sum of <coll/coll.h> on an MPI communicator. It is all in this header, so that it works
 * with whichever MPI the program is compiled for. Link with -lcoll. No libcoll job is needed. */
#ifndef COLL_EXACT_MPI_H
#define COLL_EXACT_MPI_H

#include <coll/coll.h>
#include <limits.h>
#include <mpi.h>
#include <stdlib.h>

/* Takes the arguments of coll_exact_sum. It makes one MPI_Allreduce, and returns an MPI error code.
 */
static inline int coll_mpi_exact_sum(MPI_Comm comm, const double *values, const double *factors,
                                     size_t count, size_t fields, double *sums)
{
    int error = fields > INT_MAX / COLL_EXACT_WORDS ? MPI_ERR_COUNT : MPI_SUCCESS;
    coll_exact *totals = error ? NULL : (coll_exact *)calloc(fields + 1, sizeof *totals);
    if (!totals) {
        error = error ? error : MPI_ERR_NO_MEM;
        MPI_Comm_call_errhandler(comm, error);
        return error;
    }
    for (size_t field = 0; count && field < fields; field++)
        coll_exact_add(&totals[field], values + field * count,
                       factors ? factors + field * count : NULL, count);
    error = MPI_Allreduce(MPI_IN_PLACE, totals, (int)fields * COLL_EXACT_WORDS, MPI_INT64_T,
                          MPI_SUM, comm);
    for (size_t field = 0; error == MPI_SUCCESS && field < fields; field++)
        sums[field] = coll_exact_round(&totals[field]);
    free(totals);
    return error;
}

#endif
