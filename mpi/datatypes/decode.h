/* Reads a derived datatype from the host, constructor by constructor, into a type loop. describe.c
 * calls it on a type's first use, and holds a lock while it does: decoding adds inner types to the
 * type cache, so only one thread may do it at a time. */
#ifndef MPI_DATATYPES_DECODE_H
#define MPI_DATATYPES_DECODE_H

#include "mpi/datatypes/datatype.h"

/* Describes one element of the type. The caller must release *element. Returns an MPI error
 * class. */
int datatype_decode(MPI_Datatype handle, type_loop *element, ptrdiff_t *extent);

#endif
