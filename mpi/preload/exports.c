/* Withdraws the exported names that no other object defines. An indirect function (ifunc) can do
 * that, since its resolver may answer NULL, and is asked at each lookup, so also when Python loads
 * an MPI late. But the dynamic linker binds the program's first libraries before it has relocated
 * this one, whose resolvers cannot run yet. So the names start as plain functions. The constructor
 * makes them indirect, and clears the weak references that were bound by then. Where the system
 * forbids these changes, the names stay as they are. */
#include "mpi/preload/exports.h"

#include "mpi/preload/loaded_objects.h"

#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

/* The linker gathers what EXPORT lists. */
extern const exported_name __start_coll_exports[] __attribute__((visibility("hidden"))),
    __stop_coll_exports[] __attribute__((visibility("hidden")));

static bool defines_and_is_no_libcoll(const loaded_object *object, void *name)
{
    return object_definition(object, name) && !object_definition(object, "coll_mpi_version");
}

static bool host_has(const char *name)
{
    return objects_visit(defines_and_is_no_libcoll, (void *)name);
}

function export_if_host_has(const char *name, function definition)
{
    if (host_has(name))
        return definition;
    /* A caller of dlsym expects dlerror to explain a NULL, and this failing lookup sees to that. */
    void *volatile nothing = dlsym(RTLD_NEXT, name);
    (void)nothing;
    return NULL;
}

static void clear_if_withdrawn(const loaded_object *object, import used, void *self)
{
    if (used.is_weak && strncasecmp(used.name + (*used.name == 'P'), "MPI", 3) == 0 &&
        object_contains(self, *used.slot) && !host_has(used.name))
        object_redirect(object, used.slot, NULL);
}

static bool clear_weak_references(const loaded_object *object, void *self)
{
    object_visit_imports(object, clear_if_withdrawn, self);
    return false;
}

static void make_indirect(const loaded_object *self)
{
    ElfW(Sym) *first = NULL, *last = NULL;
    for (const exported_name *each = __start_coll_exports; each < __stop_coll_exports; each++) {
        ElfW(Sym) *symbol = object_definition(self, each->name);
        if (!symbol)
            return;
        first = first && first < symbol ? first : symbol;
        last = last && last > symbol ? last : symbol;
    }
    size_t bytes = (size_t)(last + 1 - first) * sizeof *first;
    if (!object_allow_writing(self, first, bytes, true))
        return;
    for (const exported_name *each = __start_coll_exports; each < __stop_coll_exports; each++) {
        ElfW(Sym) *symbol = object_definition(self, each->name);
        symbol->st_info = ELF64_ST_INFO(STB_GLOBAL, STT_GNU_IFUNC);
        symbol->st_value = (uintptr_t)each->resolve - self->dlpi_addr;
    }
    object_allow_writing(self, first, bytes, false);
}

static bool withdraw_if_self(const loaded_object *object, void *unused)
{
    (void)unused;
    if (!object_contains(object, __start_coll_exports))
        return false;
    make_indirect(object);
    objects_visit(clear_weak_references, (void *)object);
    return true;
}

__attribute__((constructor)) static void withdraw_names(void)
{
    objects_visit(withdraw_if_self, NULL);
}
