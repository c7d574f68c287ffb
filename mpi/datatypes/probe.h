/* Finds a type's layout by having the host pack bytes that hold their own offsets. decode.c falls
 * back on this where the type's constructor is unknown or ambiguous. Time and memory grow with the
 * type's span, which must be below 2 GiB. */
#ifndef MPI_DATATYPES_PROBE_H
#define MPI_DATATYPES_PROBE_H

#include "mpi/host/library.h"
#include "runtime/datatypes/type_loop.h"

/* Describes one element of a type of `bytes` data bytes, which need not be committed. The caller
 * must release *element. Returns an MPI error class. */
int datatype_probe(MPI_Datatype handle, size_t bytes, type_loop *element);

#endif
