/* The client of PMIx, which Open MPI's mpirun and srun --mpi=pmix serve. libpmix is loaded with
 * dlopen and not linked, so this file must not use the PMIx macros that call into it. */
#include "transport/bootstrap/protocols.h"

#include <dlfcn.h>
#include <pmix.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct pmix {
    __typeof__(PMIx_Init) *init;
    __typeof__(PMIx_Put) *put;
    __typeof__(PMIx_Commit) *commit;
    __typeof__(PMIx_Fence) *fence;
    __typeof__(PMIx_Get) *get;
    __typeof__(PMIx_Finalize) *finalize;
    __typeof__(PMIx_Error_string) *error_string;
    pmix_proc_t self;
    int size, round;
} pmix;

static coll_status checked(const pmix *client, const char *step, pmix_status_t code)
{
    if (code == PMIX_SUCCESS)
        return COLL_OK;
    return fail(COLL_ERROR_SYSTEM, "the launcher's PMIx failed to %s: %s", step,
                client->error_string(code));
}

static coll_status get(const pmix *client, pmix_rank_t rank, const char *key, pmix_value_t **value)
{
    pmix_proc_t owner = client->self;
    owner.rank = rank;
    return checked(client, "get a value", client->get(&owner, key, NULL, 0, value));
}

static coll_status get_bytes(const pmix *client, int rank, const char *key, void *data,
                             size_t bytes)
{
    pmix_value_t *value;
    coll_status status = get(client, rank, key, &value);
    if (status)
        return status;
    if (value->data.bo.size == bytes)
        memcpy(data, value->data.bo.bytes, bytes);
    else
        status = fail(COLL_ERROR_MISMATCH,
                      "the ranks traded data of different lengths. Do all use the same libcoll?");
    free(value->data.bo.bytes);
    free(value);
    return status;
}

static coll_status pmix_allgather(void *context, const void *mine, void *all, size_t bytes)
{
    pmix *client = context;
    pmix_key_t key;
    snprintf(key, sizeof key, "coll-%d", client->round++);
    pmix_value_t value = {.type = PMIX_BYTE_OBJECT, .data.bo = {(char *)mine, bytes}};
    pmix_info_t collect = {.key = PMIX_COLLECT_DATA, .value = {PMIX_BOOL, .data.flag = true}};
    coll_status status =
        bytes ? checked(client, "put a value", client->put(PMIX_GLOBAL, key, &value)) : COLL_OK;
    if (!status)
        status = checked(client, "commit", client->commit());
    if (!status)
        status = checked(client, "gather the ranks", client->fence(NULL, 0, &collect, 1));
    for (int rank = 0; all && bytes && rank < client->size && !status; rank++)
        status = get_bytes(client, rank, key, (char *)all + rank * bytes, bytes);
    return status;
}

static void pmix_close(void *context)
{
    ((pmix *)context)->finalize(NULL, 0);
    free(context);
}

static coll_status load(pmix *client)
{
    /* RTLD_GLOBAL is needed because the plugins of older PMIx versions take symbols from
     * libpmix. */
    void *library = dlopen("libpmix.so.2", RTLD_LAZY | RTLD_GLOBAL);
    if (!library)
        library = dlopen(COLL_PMIX_FOLDER "/libpmix.so.2", RTLD_LAZY | RTLD_GLOBAL);
    bool loaded = library && (client->init = dlsym(library, "PMIx_Init")) &&
                  (client->put = dlsym(library, "PMIx_Put")) &&
                  (client->commit = dlsym(library, "PMIx_Commit")) &&
                  (client->fence = dlsym(library, "PMIx_Fence")) &&
                  (client->get = dlsym(library, "PMIx_Get")) &&
                  (client->finalize = dlsym(library, "PMIx_Finalize")) &&
                  (client->error_string = dlsym(library, "PMIx_Error_string"));
    return loaded ? COLL_OK
                  : fail(COLL_ERROR_SYSTEM, "the launcher speaks PMIx, which does not load: %s",
                         dlerror());
}

static coll_status join(pmix *client)
{
    coll_status status = load(client);
    if (status || (status = checked(client, "start", client->init(&client->self, NULL, 0))))
        return status;
    pmix_value_t *size;
    if ((status = get(client, PMIX_RANK_WILDCARD, PMIX_JOB_SIZE, &size))) {
        client->finalize(NULL, 0);
        return status;
    }
    client->size = (int)size->data.uint32;
    free(size);
    return COLL_OK;
}

coll_status bootstrap_from_pmix(bootstrap *opened)
{
    pmix *client = calloc(1, sizeof *client);
    if (!client)
        return fail_for_memory();
    coll_status status = join(client);
    if (status)
        free(client);
    else
        *opened = (bootstrap){
            (int)client->self.rank, client->size, client,
            pmix_allgather,         pmix_close,   .gather_to_receivers = pmix_allgather};
    return status;
}
