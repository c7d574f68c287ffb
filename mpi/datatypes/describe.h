/* Gives the description (datatype.h) of any MPI datatype, for the translation of calls. A derived
 * type is read from the host on its first use, under a lock, and then cached until the program
 * frees it. Any thread that may call MPI may ask, between datatypes_start and datatypes_stop. */
#ifndef MPI_DATATYPES_DESCRIBE_H
#define MPI_DATATYPES_DESCRIBE_H

#include "mpi/datatypes/predefined.h"
#include "mpi/datatypes/type_cache.h"

/* Looks a type up without calling the host. NULL if it is neither predefined nor in the cache's
 * table. */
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
