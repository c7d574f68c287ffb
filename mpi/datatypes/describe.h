/* Describes any datatype, and finds out whether a derived one needs packing. */
#ifndef MPI_DATATYPES_DESCRIBE_H
#define MPI_DATATYPES_DESCRIBE_H

#include "mpi/datatypes/predefined.h"

int datatype_describe_derived(MPI_Datatype handle, datatype *type);

static inline int datatype_describe(MPI_Datatype handle, datatype *type)
{
    *type = predefined_type_of(handle)->type;
    return type->handle ? MPI_SUCCESS : datatype_describe_derived(handle, type);
}

void datatypes_start(void);
void datatypes_stop(void);

#endif
