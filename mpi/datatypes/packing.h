/* Between a type's layout and plain bytes, for any count. */
#ifndef MPI_DATATYPES_PACKING_H
#define MPI_DATATYPES_PACKING_H

#include "mpi/datatypes/datatype.h"

void elements_pack(const void *address, size_t count, const datatype *type, void *packed);
void elements_unpack(const void *packed, void *address, size_t count, const datatype *type);

#endif
