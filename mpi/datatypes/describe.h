/* Describes any datatype. A derived one is read from the host on its first use. */
#ifndef MPI_DATATYPES_DESCRIBE_H
#define MPI_DATATYPES_DESCRIBE_H

#include "mpi/datatypes/predefined.h"
#include "mpi/datatypes/type_cache.h"

/* Asks no host. NULL if the type is neither predefined nor in the cache's table. */
static inline const datatype *datatype_known(MPI_Datatype handle)
{
    const datatype *type = &predefined_type_of(handle)->type;
    return type->handle ? type : handle ? type_cache_find(handle) : NULL;
}

int datatype_describe_derived(MPI_Datatype handle, datatype *type);

static inline int datatype_describe(MPI_Datatype handle, datatype *type)
{
    const datatype *known = datatype_known(handle);
    if (!known)
        return datatype_describe_derived(handle, type);
    *type = *known;
    return MPI_SUCCESS;
}

void datatypes_start(void);
void datatypes_stop(void);

#endif
