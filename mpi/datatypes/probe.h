/* Finds a type's layout from what the host packs, where its description does not tell. It costs in
 * proportion to the type's data. */
#ifndef MPI_DATATYPES_PROBE_H
#define MPI_DATATYPES_PROBE_H

#include "mpi/host/library.h"
#include "runtime/datatypes/type_loop.h"

/* For a type of that size, which need not be committed. */
int datatype_probe(MPI_Datatype handle, size_t bytes, type_loop *element);

#endif
