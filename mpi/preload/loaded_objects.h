/* Reads and changes the dynamic linker's tables in the ELF objects that the process has loaded.
 * exports.c uses it to withdraw names, pmix_store.c to intercept PMIx_Commit, detection.c to look
 * for symbol versions, and profilers.c to find wrappers. Unlike dlsym, it works while the linker is
 * in the middle of loading an object. */
#ifndef MPI_PRELOAD_LOADED_OBJECTS_H
#define MPI_PRELOAD_LOADED_OBJECTS_H

#include <link.h>
#include <stdbool.h>

typedef struct dl_phdr_info loaded_object;

/* Stops at the first object for which `visit` returns true, and returns whether there was one.
 * `visit` must not load anything. */
bool objects_visit(bool (*visit)(const loaded_object *, void *context), void *context);
bool object_contains(const loaded_object *object, const void *address);
/* The object's definition of a dynamic symbol, or NULL. */
ElfW(Sym) * object_definition(const loaded_object *object, const char *name);

/* Whether the object defines the symbol with a version, which its users then ask for. */
bool object_gives_version(const loaded_object *object, const char *name);

/* A slot in which the linker keeps the address of a symbol that an object takes from another. */
typedef struct import {
    const char *name;
    bool is_weak;
    void **slot;
} import;

void object_visit_imports(const loaded_object *object,
                          void (*visit)(const loaded_object *, import, void *context),
                          void *context);

/* Allows writing to data of the object, or restores the protection that the linker gave it. Returns
 * false for code, and where the system refuses. */
bool object_allow_writing(const loaded_object *object, void *start, size_t bytes, bool allowed);
bool object_redirect(const loaded_object *object, void **slot, void *address);

#endif
