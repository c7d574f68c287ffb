/* Reads a datatype from the host, constructor by constructor. */
#ifndef MPI_DATATYPES_DECODE_H
#define MPI_DATATYPES_DECODE_H

#include "mpi/datatypes/datatype.h"

/* Gives the caller a reference to one element's loop. It caches inner types, so only one thread may
 * call it at a time. */
int datatype_decode(MPI_Datatype handle, type_loop *element, ptrdiff_t *extent);

#endif
