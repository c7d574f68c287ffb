#include "mpi/preload/profilers.h"

#include "mpi/abi/entries.h"
#include "mpi/preload/loaded_objects.h"
#include "mpi/preload/symbols.h"

#include <stddef.h>

#define ENTRY(symbol, words, more) #symbol,

bool profiler_wraps_init(void)
{
    static const char *const names[] = {INIT_ENTRIES NULL};
    return any_symbol_is_shadowed(names);
}

static bool defines_a_joint_call(const loaded_object *object)
{
    static const char *const names[] = {JOINT_ENTRIES NULL};
    for (const char *const *name = names; *name; name++)
        if (object_definition(object, *name))
            return true;
    return false;
}

/* Ends the walk at libcoll_mpi.so, and passes over a tool that has libcoll linked in. */
static bool note_profiler_until_libcoll(const loaded_object *object, void *context)
{
    const char **path = context;
    if (object_definition(object, "coll_mpi_version"))
        return *object->dlpi_name;
    if (!*path && defines_a_joint_call(object))
        *path = object->dlpi_name;
    return false;
}

const char *profiler_of_collectives(void)
{
    const char *path = NULL;
    return objects_visit(note_profiler_until_libcoll, &path) ? path : NULL;
}
