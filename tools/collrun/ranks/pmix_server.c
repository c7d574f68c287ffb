#include "tools/collrun/ranks/pmix_server.h"

#include "tools/collrun/planning/binding.h"
#include "tools/collrun/process/guard.h"
#include "tools/collrun/ranks/pmix_handler.h"
#include "tools/collrun/ranks/pmix_job.h"

#include <pmix.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The key of a fence's data among the barrier's pairs. No rank can put it through PMI-1, whose keys
 * have no blanks. */
static const char fence_key[] = "pmix fence";

typedef struct fence {
    pmix_modex_cbfunc_t release;
    void *context;
    char *data; /* two letters a byte, since a pair is text */
} fence;

/* What the library's thread sends to the proxy's loop through a pipe. */
typedef struct note {
    pmix_news news;
    fence fence;
} note;

static struct {
    pmix_nspace_t name;
    int size, notes[2];
    bool is_running, has_had_clients;
    fence open_fence;
} server = {.notes = {-1, -1}};

static pmix_status_t tell_loop(note news, pmix_status_t success)
{
    return write(server.notes[1], &news, sizeof news) == sizeof news ? success : PMIX_ERROR;
}

static pmix_status_t on_connected(const pmix_proc_t *who, void *object, pmix_op_cbfunc_t done,
                                  void *context)
{
    (void)object, (void)done, (void)context;
    return tell_loop((note){{PMIX_NEWS_JOINED, (int)who->rank}}, PMIX_OPERATION_SUCCEEDED);
}

static pmix_status_t on_finalized(const pmix_proc_t *who, void *object, pmix_op_cbfunc_t done,
                                  void *context)
{
    (void)object, (void)done, (void)context;
    return tell_loop((note){{PMIX_NEWS_LEFT, (int)who->rank}}, PMIX_OPERATION_SUCCEEDED);
}

static pmix_status_t on_abort(const pmix_proc_t *who, void *object, int status, const char *reason,
                              pmix_proc_t *targets, size_t count, pmix_op_cbfunc_t done,
                              void *context)
{
    (void)object, (void)reason, (void)targets, (void)count, (void)done, (void)context;
    return tell_loop((note){{PMIX_NEWS_ABORTED, (int)who->rank, status}}, PMIX_OPERATION_SUCCEEDED);
}

static pmix_status_t on_fence(const pmix_proc_t *members, size_t count, const pmix_info_t *options,
                              size_t option_count, char *data, size_t bytes,
                              pmix_modex_cbfunc_t release, void *context)
{
    (void)options, (void)option_count;
    if (count != (size_t)server.size && !(count == 1 && members->rank == PMIX_RANK_WILDCARD))
        return PMIX_ERR_NOT_SUPPORTED;
    char *text = allocate(2 * bytes + 1, 1);
    for (size_t i = 0; i < bytes; i++) {
        text[2 * i] = (char)('a' + ((unsigned char)data[i] >> 4));
        text[2 * i + 1] = (char)('a' + (data[i] & 15));
    }
    free(data);
    return tell_loop((note){{PMIX_NEWS_FENCE}, {release, context, text}}, PMIX_SUCCESS);
}

/* The library notes files to remove only if there is such a function, and needs no more of it. */
static pmix_status_t on_job_control(const pmix_proc_t *who, const pmix_proc_t *targets,
                                    size_t count, const pmix_info_t *orders, size_t order_count,
                                    pmix_info_cbfunc_t done, void *context)
{
    (void)who, (void)targets, (void)count, (void)orders, (void)order_count, (void)done,
        (void)context;
    return PMIX_ERR_NOT_SUPPORTED;
}

static pmix_status_t start_library(const char *host_name)
{
    static pmix_server_module_t handlers = {.client_connected = on_connected,
                                            .client_finalized = on_finalized,
                                            .abort = on_abort,
                                            .fence_nb = on_fence,
                                            .direct_modex = pmix_modex_fetch,
                                            .job_control = on_job_control};
    static char source[] = "hwloc";
    /* The other stores keep files, which a SIGKILL would leave behind. */
    setenv("PMIX_MCA_gds", "hash", true);
    pmix_info_t options[2] = {0};
    PMIx_Info_load(&options[0], PMIX_HOSTNAME, host_name, PMIX_STRING);
    PMIx_Info_load(&options[1], PMIX_TOPOLOGY2, &(pmix_topology_t){source, usable_machine()},
                   PMIX_TOPO);
    return PMIx_server_init(&handlers, options, LENGTH(options));
}

int pmix_serve(const launch *job, int host, hwloc_cpuset_t *processors, const char **failure)
{
    snprintf(server.name, sizeof server.name, "collrun-%d", job->id);
    server.size = job->size;
    pmix_status_t status = open_pipe(server.notes, 0) && pmix_modex_open(server.name, job, host)
                               ? start_library(job->hosts[host].name)
                               : PMIX_ERR_OUT_OF_RESOURCE;
    if (status == PMIX_SUCCESS)
        status = pmix_register_job(server.name, job, host, processors);
    if (!(server.is_running = status == PMIX_SUCCESS))
        *failure = PMIx_Error_string(status);
    return server.is_running ? server.notes[0] : -1;
}

words pmix_variables_of(int rank)
{
    words all = {0};
    char **variables = NULL;
    pmix_proc_t process;
    PMIX_LOAD_PROCID(&process, server.name, (pmix_rank_t)rank);
    if (!server.is_running || PMIx_server_setup_fork(&process, &variables) != PMIX_SUCCESS)
        return all;
    for (char **one = variables; one && *one; one++)
        words_add(&all, *one);
    free(variables);
    /* Open MPI 4 would take a rank of a launcher that it does not know for a job of its own. */
    words_add(&all, "OMPI_MCA_schizo=ompi");
    /* MPICH 5 refuses to choose between two protocols. */
    words_add(&all, "MPIR_CVAR_PMI_VERSION=1");
    return all;
}

bool pmix_take_news(pmix_news *news, buffer *pairs)
{
    note taken;
    if (!server.is_running || read(server.notes[0], &taken, sizeof taken) != sizeof taken)
        return false;
    *news = taken.news;
    server.has_had_clients = true;
    if (news->kind == PMIX_NEWS_FENCE) {
        server.open_fence = taken.fence;
        buffer_add(pairs, fence_key, sizeof fence_key);
        buffer_add(pairs, taken.fence.data, strlen(taken.fence.data) + 1);
        free(taken.fence.data);
    }
    return true;
}

bool pmix_release(const char *pairs, size_t bytes)
{
    fence ended = server.open_fence;
    if (!ended.release)
        return false;
    server.open_fence = (fence){0};
    char *data = allocate(bytes / 2 + 1, 1);
    size_t used = 0;
    for (size_t at = 0; at < bytes;) {
        const char *key = pairs + at, *value = key + strlen(key) + 1;
        at = (size_t)(value - pairs) + strlen(value) + 1;
        for (bool is_ours = strcmp(key, fence_key) == 0; is_ours && *value; value += 2)
            data[used++] = (char)((value[0] - 'a') << 4 | (value[1] - 'a'));
    }
    ended.release(PMIX_SUCCESS, data, used, ended.context, free, data);
    return true;
}

void pmix_stop(void)
{
    if (server.has_had_clients)
        PMIx_server_deregister_nspace(server.name, NULL, NULL);
}
