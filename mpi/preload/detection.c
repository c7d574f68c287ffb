#include "mpi/preload/detection.h"

#include "mpi/preload/loaded_objects.h"
#include "mpi/preload/say.h"
#include "mpi/preload/symbols.h"

#include <dlfcn.h>
#include <string.h>

/* Copies of the library in one process recognise each other by this symbol. */
__attribute__((visibility("default"))) const char coll_mpi_version[] = COLL_VERSION;

static const abi_attacher *const built[] = {
#ifdef COLL_HAS_openmpi
    &attacher_openmpi,
#endif
#ifdef COLL_HAS_mpich
    &attacher_mpich,
#endif
#ifdef COLL_HAS_standard
    &attacher_standard,
#endif
    NULL};

/* Drafts of the standard ABI call themselves 1.0 too, but have other constants: Intel MPI 2021.17's
 * MPI_ERRORS_RETURN is the standard's MPI_ERRORS_ABORT. Trying a constant out could end the job, so
 * this looks for a function that came only with the final text of MPI 5.0. */
static bool has_final_standard_abi(void *host)
{
    return dlsym(host, "PMPI_Abi_set_fortran_booleans");
}

static const char *abi_of(void *host)
{
    /* A library of another ABI has this function too, and answers -1. */
    int (*get_version)(int *, int *) = dlsym(host, "PMPI_Abi_get_version");
    int major = -1, minor;
    if (get_version && get_version(&major, &minor) == 0 && major >= 0)
        return major == 1 && has_final_standard_abi(host) ? "standard" : NULL;
    return dlsym(host, "ompi_mpi_comm_world") ? "openmpi"
           : dlsym(host, "MPIR_Dup_fn")       ? "mpich"
                                              : NULL;
}

/* Whether the object is the host and has versioned symbols. A call that asks for a version bypasses
 * most of libcoll's names (exports.h). */
static bool is_host_with_versions(const loaded_object *object, void *hosts_function)
{
    return object_contains(object, hosts_function) && object_gives_version(object, "MPI_Barrier");
}

bool is_behind_another_copy(void)
{
    return symbol_is_shadowed("coll_mpi_version");
}

const abi_attacher *detect_abi(void)
{
    Dl_info file;
    void *function = symbol_behind("PMPI_Initialized");
    if (!function || !dladdr(function, &file) || is_behind_another_copy())
        return NULL;
    void *host = dlopen(file.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    const char *abi = host && !objects_visit(is_host_with_versions, function) ? abi_of(host) : NULL;
    for (const abi_attacher *const *one = built; abi && *one; one++)
        if (strcmp(abi, (*one)->name) == 0)
            return dlopen(file.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL) ? *one : NULL;
    if (user_asks_for_report())
        preload_say("%s keeps its collectives: %s", file.dli_fname,
                    abi ? "libcoll was built without the layer for its ABI"
                        : "libcoll does not know its ABI");
    return NULL;
}
