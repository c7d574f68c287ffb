/* Reads the arrays of counts, displacements and types of a v- or w-collective, whether they came
 * from C, from a large-count call or from Fortran. The code that translates or profiles a call uses
 * these functions, and must make sure that the array exists and the index is in range. */
#ifndef MPI_CALLS_BLOCK_ARRAYS_H
#define MPI_CALLS_BLOCK_ARRAYS_H

#include "algorithms/call/bounds.h"
#include "mpi/calls/call.h"

static inline MPI_Count count_at(const mpi_call *call, const side *of, int block)
{
    return call->array_format == ARRAYS_OF_LARGE_COUNTS ? ((const MPI_Count *)of->counts)[block]
                                                        : ((const int *)of->counts)[block];
}

static inline ptrdiff_t offset_at(const mpi_call *call, const side *of, int block)
{
    return call->array_format == ARRAYS_OF_LARGE_COUNTS ? ((const MPI_Aint *)of->offsets)[block]
                                                        : ((const int *)of->offsets)[block];
}

static inline MPI_Datatype type_at(const mpi_call *call, const side *of, int block)
{
    if (call->array_format == ARRAYS_OF_FORTRAN)
        return FROM_FORTRAN(Type, ((const MPI_Fint *)of->types)[block]);
    return ((const MPI_Datatype *)of->types)[block];
}

/* Sets *bytes to count * unit. Returns false if the count is negative or the block is too long. */
static ALWAYS_INLINE bool measure_block(MPI_Count count, size_t unit, size_t *bytes)
{
    return count >= 0 && !__builtin_mul_overflow((size_t)count, unit, bytes) &&
           *bytes <= LONGEST_BLOCK;
}

#endif
