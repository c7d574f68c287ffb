/* Blocks whose type the host packs, in place of libcoll. Reading a struct of many fields from the
 * host takes as long as dozens of calls with it, and programs build such a type for a single call.
 * So the first uses of one go through a dense copy. Only a blocking call can do that. */
#ifndef MPI_DATATYPES_HOST_PACKING_H
#define MPI_DATATYPES_HOST_PACKING_H

#include "mpi/host/library.h"

typedef struct packed_block packed_block;

/* Whether the host should pack so many elements of a type that libcoll has not read. The copy is
 * then no larger than the type's description. This counts as a use of the type. */
bool host_packing_suits(MPI_Datatype type, MPI_Count count);
/* Packs the elements, and adds the copy to the list. Returns an MPI error class. */
int host_pack(const void *elements, MPI_Count count, MPI_Datatype type, bool is_result,
              packed_block **list, char **copy, size_t *bytes);
/* Unpacks the results unless there is an error, and frees the copies. Returns the first error. */
int host_packing_finish(packed_block *list, int error);

#endif
