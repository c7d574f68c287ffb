#include "mpi/datatypes/type_cache.h"

#include <stdlib.h>

type_cache_entry type_cache[(1 << TYPE_CACHE_BITS) + TYPE_CACHE_WAYS];
static int keyval, uses_keyval;

/* The attribute's delete callback. The host may call it on any thread, under its own locks, and
 * after libcoll has stopped. */
static int forget(MPI_Datatype handle, int key, void *value, void *context)
{
    (void)handle, (void)key, (void)context;
    datatype *type = value;
    type_cache_entry *ways = type_cache_ways(type->handle);
    for (int i = 0; i < TYPE_CACHE_WAYS; i++)
        if (atomic_load_explicit(&ways[i].handle, memory_order_relaxed) == type->handle)
            atomic_store_explicit(&ways[i].handle, 0, memory_order_release);
    type_map_release(type->map);
    free(type);
    return MPI_SUCCESS;
}

const datatype *type_cache_get(MPI_Datatype handle)
{
    const datatype *type = NULL;
    int found = 0;
    PMPI_Type_get_attr(handle, keyval, &type, &found);
    return found ? type : NULL;
}

const datatype *type_cache_put(MPI_Datatype handle, const type_loop *element, ptrdiff_t extent)
{
    datatype *type = malloc(sizeof *type);
    if (!type)
        return NULL;
    size_t bytes = type_loop_bytes(element);
    bool is_run = type_loop_is_run(element);
    *type = (datatype){.handle = handle,
                       .bytes = bytes,
                       .extent = extent,
                       .dense = !bytes || (is_run && (size_t)extent == bytes),
                       .contiguous = !bytes || is_run,
                       .start = is_run ? element->offset : 0};
    if ((type->dense || (type->map = type_map_make(element, extent))) &&
        PMPI_Type_set_attr(handle, keyval, type) == MPI_SUCCESS)
        return type;
    type_map_release(type->map);
    free(type);
    return NULL;
}

void type_cache_list(const datatype *type)
{
    if (type_cache_find(type->handle))
        return;
    type_cache_entry *ways = type_cache_ways(type->handle);
    for (int i = 0; i < TYPE_CACHE_WAYS; i++) {
        if (!atomic_load_explicit(&ways[i].handle, memory_order_acquire)) {
            ways[i].type = type;
            atomic_store_explicit(&ways[i].handle, type->handle, memory_order_release);
            return;
        }
    }
}

int type_cache_count_use(MPI_Datatype handle)
{
    char *uses = NULL;
    int found = 0;
    PMPI_Type_get_attr(handle, uses_keyval, &uses, &found);
    uses = address_at(found ? uses : NULL, 1);
    PMPI_Type_set_attr(handle, uses_keyval, uses);
    return (int)smaller((uintptr_t)uses, INT16_MAX);
}

void type_cache_start(void)
{
    PMPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, forget, &keyval, NULL);
    PMPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &uses_keyval, NULL);
}

void type_cache_stop(void)
{
    PMPI_Type_free_keyval(&keyval);
    PMPI_Type_free_keyval(&uses_keyval);
}
