/* Lets the host pack a struct type of many fields, in place of libcoll. Reading such a type from
 * the host takes as long as dozens of calls with it, and programs build one for a single call. So
 * its first uses go through a dense copy that MPI_Pack makes. translation.c does this only for
 * blocking calls, since the copy must be unpacked before the entry point returns. */
#ifndef MPI_DATATYPES_HOST_PACKING_H
#define MPI_DATATYPES_HOST_PACKING_H

#include "mpi/host/library.h"

typedef struct packed_block packed_block;

/* Whether the host should pack `count` elements of a type that libcoll has not read. It does so
 * only if the copy is small in proportion to the number of fields. Asking counts as a use of the
 * type. */
bool host_packing_suits(MPI_Datatype type, MPI_Count count);
/* Packs the elements, and adds the copy to the list. Returns an MPI error class. */
int host_pack(const void *elements, MPI_Count count, MPI_Datatype type, bool is_result,
              packed_block **list, char **copy, size_t *bytes);
/* Unpacks the results unless there is an error, and frees the copies. Returns the first error. */
int host_packing_finish(packed_block *list, int error);

#endif
