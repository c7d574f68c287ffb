#include "tools/collrun/ranks/pmix_job.h"

#include "tools/collrun/base/host_name.h"

#include <pmix.h>
#include <stdlib.h>
#include <unistd.h>

static void add(void *list, const char *key, const void *value, pmix_data_type_t type)
{
    if (PMIx_Info_list_add(list, key, value, type) != PMIX_SUCCESS)
        die(EXIT_LAUNCH, "out of memory");
}

static void add_count(void *list, const char *key, int count)
{
    add(list, key, &(uint32_t){(uint32_t)count}, PMIX_UINT32);
}

static void add_rank(void *list, const char *key, int rank)
{
    add(list, key, &(pmix_rank_t){(pmix_rank_t)rank}, PMIX_PROC_RANK);
}

static pmix_data_array_t array_of(void *list)
{
    pmix_data_array_t array;
    if (PMIx_Info_list_convert(list, &array) != PMIX_SUCCESS)
        die(EXIT_LAUNCH, "out of memory");
    PMIx_Info_list_release(list);
    return array;
}

static void add_list(void *list, const char *key, void *inner)
{
    pmix_data_array_t array = array_of(inner);
    add(list, key, &array, PMIX_DATA_ARRAY);
    PMIX_DATA_ARRAY_DESTRUCT(&array);
}

static void add_map(void *list, const char *key, const buffer *text,
                    pmix_status_t (*compress)(const char *, char **))
{
    char *compressed;
    if (compress(text->data, &compressed) != PMIX_SUCCESS)
        die(EXIT_LAUNCH, "PMIx cannot describe the job's hosts");
    add(list, key, compressed, PMIX_REGEX);
    free(compressed);
}

/* The hosts that have ranks, and those ranks. Returns this host's number among them. */
static int add_hosts(void *list, const launch *job, int host)
{
    buffer names = {0}, map = {0}, *ranks = allocate(job->host_count, sizeof *ranks);
    for (int rank = 0; rank < job->size; rank++)
        buffer_print(&ranks[job->host_of[rank]], "%s%d", ranks[job->host_of[rank]].used ? "," : "",
                     rank);
    int count = 0, own = 0;
    for (int i = 0; i < job->host_count; i++) {
        if (!ranks[i].used)
            continue;
        own = i == host ? count : own;
        buffer_print(&names, "%s%s", count ? "," : "", job->hosts[i].name);
        buffer_print(&map, "%s%s", count++ ? ";" : "", ranks[i].data);
    }
    add_count(list, PMIX_NUM_NODES, count);
    add_map(list, PMIX_NODE_MAP, &names, PMIx_generate_regex);
    add_map(list, PMIX_PROC_MAP, &map, PMIx_generate_ppn);
    for (int i = 0; i < job->host_count; i++)
        buffer_free(&ranks[i]);
    free(ranks);
    buffer_free(&names);
    buffer_free(&map);
    return own;
}

static void add_programs(void *list, const launch *job)
{
    add_count(list, PMIX_JOB_NUM_APPS, job->program_count);
    for (int i = 0, first = 0; i < job->program_count; first += job->programs[i++].ranks) {
        void *one = granted(PMIx_Info_list_start());
        add_count(one, PMIX_APPNUM, i);
        add_count(one, PMIX_APP_SIZE, job->programs[i].ranks);
        add_rank(one, PMIX_APPLDR, first);
        add(one, PMIX_WDIR, job->programs[i].folder, PMIX_STRING);
        add_list(list, PMIX_APP_INFO_ARRAY, one);
    }
}

static void add_process(void *list, const launch *job, int rank, int local_rank, int node,
                        hwloc_cpuset_t processors)
{
    void *one = granted(PMIx_Info_list_start());
    add_rank(one, PMIX_RANK, rank);
    add_rank(one, PMIX_GLOBAL_RANK, rank);
    add_count(one, PMIX_APPNUM, (int)(program_of(job, rank) - job->programs));
    add_count(one, PMIX_NODEID, node);
    add(one, PMIX_LOCAL_RANK, &(uint16_t){(uint16_t)local_rank}, PMIX_UINT16);
    add(one, PMIX_NODE_RANK, &(uint16_t){(uint16_t)local_rank}, PMIX_UINT16);
    char source[] = "hwloc", *locality = NULL;
    if (processors &&
        PMIx_server_generate_locality_string(&(pmix_cpuset_t){source, processors}, &locality) ==
            PMIX_SUCCESS &&
        locality)
        add(one, PMIX_LOCALITY_STRING, locality, PMIX_STRING);
    free(locality);
    add_list(list, PMIX_PROC_DATA, one);
}

static pmix_status_t done_or(pmix_status_t status)
{
    return status == PMIX_OPERATION_SUCCEEDED ? PMIX_SUCCESS : status;
}

pmix_status_t pmix_register_job(const pmix_nspace_t name, const launch *job, int host,
                                hwloc_cpuset_t *processors)
{
    int *ranks = allocate(job->size, sizeof *ranks), count = ranks_on(job, host, ranks);
    void *list = granted(PMIx_Info_list_start());
    add(list, PMIX_JOBID, name, PMIX_STRING);
    add_count(list, PMIX_JOB_SIZE, job->size);
    add_count(list, PMIX_UNIV_SIZE, job->size);
    add_count(list, PMIX_MAX_PROCS, job->size);
    add_count(list, PMIX_LOCAL_SIZE, count);
    add_programs(list, job);
    int node = add_hosts(list, job, host);
    for (int i = 0; i < count; i++)
        add_process(list, job, ranks[i], i, node, processors ? processors[i] : NULL);

    /* Without a callback, these return when they are done. */
    pmix_data_array_t facts = array_of(list);
    pmix_status_t status =
        done_or(PMIx_server_register_nspace(name, count, facts.array, facts.size, NULL, NULL));
    PMIX_DATA_ARRAY_DESTRUCT(&facts);
    for (int i = 0; status == PMIX_SUCCESS && i < count; i++) {
        pmix_proc_t process;
        PMIX_LOAD_PROCID(&process, name, (pmix_rank_t)ranks[i]);
        status =
            done_or(PMIx_server_register_client(&process, geteuid(), getegid(), NULL, NULL, NULL));
    }
    free(ranks);
    return status;
}
