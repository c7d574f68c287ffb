/* The store of PMIx, as Open MPI uses it under mpirun, collrun and srun --mpi=pmix.
 *
 * libcoll cannot join PMIx before the host: Open MPI 5 then skips a part of its own start. So
 * during the host's init, its call of PMIx_Commit is redirected to a function that first puts the
 * announcement. The fence that follows ensures that every rank has done so.
 */
#include "mpi/preload/job_store.h"

#include "mpi/preload/loaded_objects.h"
#include "mpi/preload/symbols.h"
#include "support/basics.h"
#include "support/system/file_path.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* These have not changed since PMIx 2. Declaring them spares the build PMIx's headers. */
enum { PMIX_BOOL = 1, PMIX_GLOBAL = 3 };
#define PMIX_RANK_WILDCARD (UINT32_MAX - 1)

typedef struct pmix_process {
    char job[256];
    uint32_t rank;
} pmix_process;

typedef struct pmix_value {
    uint16_t type;
    union {
        bool flag;
        uint32_t number;
        void *widest[3];
    } data;
} pmix_value;

typedef struct pmix_option {
    char key[512];
    uint32_t flags;
    pmix_value value;
} pmix_option;

static struct {
    int (*put)(uint8_t, const char *, pmix_value *);
    int (*commit)(void);
    int (*get)(const pmix_process *, const char *, const pmix_option *, size_t, pmix_value **);
} pmix;

static const char announcement_key[] = "libcoll.present";
static pmix_process self;
static announcement outcome;
/* Open MPI's settings pmix_base_collect_data and pmix_base_async_modex. */
static const bool *collects_data, *defers_fence;
static const void *callers_data; /* any address in the part of the host that calls PMIx */

static int announce_and_commit(void)
{
    bool has_put = pmix.put(PMIX_GLOBAL, announcement_key, &(pmix_value){PMIX_BOOL, {true}}) == 0;
    outcome = has_put ? ANNOUNCED : NOT_ANNOUNCED;
    return pmix.commit();
}

static void redirect_if_commit(const loaded_object *object, import used, void *replacement)
{
    if (strcmp(used.name, "PMIx_Commit") == 0)
        object_redirect(object, used.slot, replacement);
}

static bool redirect_if_caller(const loaded_object *object, void *replacement)
{
    if (!object_contains(object, callers_data))
        return false;
    object_visit_imports(object, redirect_if_commit, replacement);
    return true;
}

/* Open MPI 5 calls PMIx from its main library. Open MPI 4 does from a plugin, whose folder is the
 * second here in Debian, unless it was built with a PMIx inside. */
static void *open_caller(void)
{
    static const char *const plugins[] = {"openmpi/mca_pmix_ext3x.so",
                                          "openmpi/lib/openmpi3/mca_pmix_ext3x.so"};
    Dl_info file;
    if (dladdr(symbol_behind("ompi_mpi_instance_init"), &file))
        return dlopen(file.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    const char *slash = dladdr(collects_data, &file) ? strrchr(file.dli_fname, '/') : NULL;
    void *plugin = NULL;
    for (size_t i = 0; slash && !plugin && i < LENGTH(plugins); i++) {
        file_path path;
        snprintf(path.text, sizeof path.text, "%.*s/%s", (int)(slash - file.dli_fname),
                 file.dli_fname, plugins[i]);
        plugin = dlopen(path.text, RTLD_LAZY | RTLD_LOCAL);
    }
    return plugin;
}

static bool open_store(void)
{
    const char *job = getenv("PMIX_NAMESPACE"), *rank = getenv("PMIX_RANK");
    if (!job || !rank || !(collects_data = symbol_behind("opal_pmix_collect_all_data")) ||
        !(defers_fence = symbol_behind("opal_pmix_base_async_modex")))
        return false;
    /* The caller's library stays open, so that the addresses of its functions stay valid. */
    void *caller = open_caller();
    struct link_map *map;
    if (!caller || dlinfo(caller, RTLD_DI_LINKMAP, &map) != 0 ||
        !(pmix.put = dlsym(caller, "PMIx_Put")) || !(pmix.get = dlsym(caller, "PMIx_Get")) ||
        !(pmix.commit = dlsym(caller, "PMIx_Commit")))
        return false;
    snprintf(self.job, sizeof self.job, "%s", job);
    self.rank = (uint32_t)strtoul(rank, NULL, 10);
    callers_data = map->l_ld;
    objects_visit(redirect_if_caller, announce_and_commit);
    return true;
}

/* Without an option, PMIx may wait for ever for a key that nobody has put. */
static const pmix_option at_once = {"pmix.immediate", .value = {PMIX_BOOL, {true}}},
                         from_owners_node = {"pmix.get.refresh", .value = {PMIX_BOOL, {true}}};

static bool get(uint32_t rank, const char *key, const pmix_option *how, pmix_value *copy)
{
    pmix_process owner = self;
    owner.rank = rank;
    pmix_value *value = NULL;
    if (pmix.get(&owner, key, how, 1, &value) != 0 || !value)
        return false;
    *copy = *value;
    free(value);
    return true;
}

static announcement conclude(bool is_for_session, int *rank, int *size)
{
    (void)is_for_session; /* Open MPI makes the same fence for a session. */
    objects_visit(redirect_if_caller, pmix.commit);
    pmix_value job_size;
    if (outcome == NO_STORE || !*collects_data || *defers_fence ||
        !get(PMIX_RANK_WILDCARD, "pmix.job.size", &at_once, &job_size))
        return NO_STORE;
    *rank = (int)self.rank;
    *size = (int)job_size.data.number;
    return outcome;
}

/* Under Open MPI 5's mpirun a node learns of other nodes' entries only when it asks for them. */
static bool is_announced(int rank)
{
    pmix_value entry;
    return get((uint32_t)rank, announcement_key, &at_once, &entry) ||
           get((uint32_t)rank, announcement_key, &from_owners_node, &entry);
}

const job_store pmix_store = {open_store, conclude, is_announced};
