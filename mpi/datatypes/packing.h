/* Copies elements between a datatype's own layout and packed bytes, without calling the host.
 * user_op.c uses this to show a user's function its data in the layout that it expects. */
#ifndef MPI_DATATYPES_PACKING_H
#define MPI_DATATYPES_PACKING_H

#include "mpi/datatypes/datatype.h"

void elements_pack(const void *address, size_t count, const datatype *type, void *packed);
void elements_unpack(const void *packed, void *address, size_t count, const datatype *type);

#endif
