/* Caches the descriptions of derived types for describe.c and decode.c. Each is an attribute of its
 * type, and is freed when the type is. Any thread may call type_cache_find and
 * type_cache_count_use; type_cache_get, type_cache_put and type_cache_list need describe.c's
 * lock. */
#ifndef MPI_DATATYPES_TYPE_CACHE_H
#define MPI_DATATYPES_TYPE_CACHE_H

#include "mpi/datatypes/datatype.h"

/* A table in front of the host's attributes. An entry is never displaced, and a host deletes a
 * type's attributes before it reuses the handle. So a thread that finds its own handle there can
 * use the entry without a lock. */
typedef struct type_cache_entry {
    _Atomic(MPI_Datatype) handle; /* 0 if the entry is free; storing it publishes `type` */
    const datatype *type;
} type_cache_entry;

enum { TYPE_CACHE_BITS = 10, TYPE_CACHE_WAYS = 4 };
extern type_cache_entry type_cache[(1 << TYPE_CACHE_BITS) + TYPE_CACHE_WAYS]
    __attribute__((visibility("hidden")));

static inline type_cache_entry *type_cache_ways(MPI_Datatype handle)
{
    return &type_cache[handle_hash((uintptr_t)handle, TYPE_CACHE_BITS)];
}

/* Looks in the table only, so NULL does not mean that there is no description. The handle must not
 * be 0. */
static inline const datatype *type_cache_find(MPI_Datatype handle)
{
    const type_cache_entry *ways = type_cache_ways(handle);
    for (int i = 0; i < TYPE_CACHE_WAYS; i++)
        if (atomic_load_explicit(&ways[i].handle, memory_order_acquire) == handle)
            return ways[i].type;
    return NULL;
}

/* Asks the host for the type's attribute. NULL if the type has no description yet. */
const datatype *type_cache_get(MPI_Datatype handle);
/* Makes and attaches a description, which takes its own reference to the loop. NULL if out of
 * memory. */
const datatype *type_cache_put(MPI_Datatype handle, const type_loop *element, ptrdiff_t extent);
/* Enters an attached description in the table, if there is room. Use it only for a handle that the
 * user passed: an inner type may have been freed by the user already, and a host need not delete
 * attributes that were set after that, which would leave a stale entry. */
void type_cache_list(const datatype *type);

/* Counts a use of a type that has no description yet. Returns the count, this use included. */
int type_cache_count_use(MPI_Datatype handle);

void type_cache_start(void);
void type_cache_stop(void);

#endif
