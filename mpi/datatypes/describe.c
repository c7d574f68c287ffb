#include "mpi/datatypes/describe.h"

#include "mpi/datatypes/decode.h"
#include "mpi/host/errors.h"

static int find_or_decode(MPI_Datatype handle, datatype *type)
{
    const datatype *known = type_cache_get(handle);
    if (!known) {
        type_loop element;
        ptrdiff_t extent;
        int error = datatype_decode(handle, &element, &extent);
        if (error)
            return error;
        known = type_cache_put(handle, &element, extent);
        type_loop_release(&element);
        if (!known)
            return no_memory();
    }
    type_cache_list(known);
    *type = *known;
    return MPI_SUCCESS;
}

int datatype_describe_derived(MPI_Datatype handle, datatype *type)
{
    /* Without the lock, a second thread could attach its description and so delete the first's. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    *type = (datatype){0};
    if (!handle || handle == MPI_DATATYPE_NULL)
        return fail(MPI_ERR_TYPE, "a collective was given a datatype that is null");
    lock_if_threaded(&lock);
    int error = find_or_decode(handle, type);
    unlock_if_threaded(&lock);
    return error;
}

void datatypes_start(void)
{
    predefined_start();
    type_cache_start();
}

void datatypes_stop(void)
{
    type_cache_stop();
}
