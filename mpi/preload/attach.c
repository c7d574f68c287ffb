#include "mpi/preload/attach.h"

#include "mpi/preload/finalize_guard.h"
#include "mpi/preload/host_symbols.h"
#include "mpi/preload/limits.h"
#include "mpi/preload/load_layer.h"
#include "mpi/preload/say.h"
#include "mpi/preload/site.h"
#include "mpi/preload/symbols.h"
#include "support/basics.h"
#include "support/last_words.h"
#include "support/running_clock.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Makes the host's symbols visible to the layer, where Python has loaded them privately. Returns
 * its file, or NULL if no MPI has started. */
static const char *publish_host(void)
{
    Dl_info host;
    void *initialized = symbol_behind("PMPI_Initialized");
    int started = 0;
    if (!initialized || !dladdr(initialized, &host))
        return NULL;
    ((int (*)(int *))initialized)(&started);
    return started && dlopen(host.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL) ? host.dli_fname
                                                                                    : NULL;
}

static bool has_our_abi(const char *host)
{
    void *open_mpi_world = dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world");
    /* The standard ABI of MPI 5 is a third one, whoever implements it. */
    if (strstr(host, "libmpi_abi") || (!open_mpi_world && !dlsym(RTLD_DEFAULT, "MPIR_Dup_fn"))) {
        preload_say("%s has neither Open MPI's ABI nor MPICH's, so it keeps its collectives", host);
        return false;
    }
    const char *abi = open_mpi_world ? "openmpi" : "mpich";
    if (strcmp(abi, COLL_ABI) == 0)
        return true;
    enum { MPICH_WORLD = 0x44000000 };
    int rank = 0;
    ((int (*)(uintptr_t, int *))dlsym(RTLD_DEFAULT, "PMPI_Comm_rank"))(
        open_mpi_world ? (uintptr_t)open_mpi_world : MPICH_WORLD, &rank);
    if (rank == 0)
        preload_say("libcoll_%s.so does not fit %s, which keeps its collectives. Use libcoll_%s.so",
                    COLL_ABI, host, abi);
    return false;
}

/* A rank without libcoll never enters this barrier. It cannot be cancelled, so the job is aborted.
 */
static void await_all_ranks(int rank, int size)
{
    const char *timeout = getenv("COLL_TIMEOUT");
    double asked = timeout ? strtod(timeout, NULL) : 0;
    double limit = (asked > 0 && isfinite(asked) ? asked : 20) + size / 100.0;
    /* Lower ranks give up sooner, so that one rank prints the message before the job ends. */
    for (int rest = rank; rest; rest /= 2)
        limit++;

    MPI_Request barrier;
    HOST(PMPI_Ibarrier)(MPI_COMM_WORLD, &barrier);
    running_clock clock = {0};
    double start = running_clock_read(&clock);
    for (int done = 0;
         HOST(PMPI_Test)(&barrier, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;) {
        if (running_clock_read(&clock) - start > limit) {
            preload_say(
                "rank %d has waited %.0f s in MPI_Init for ranks that seem to lack libcoll. "
                "Preload it on every rank (mpirun -x LD_PRELOAD), or on none",
                rank, limit);
            await_stderr_reader();
            HOST(PMPI_Abort)(MPI_COMM_WORLD, 1);
        }
        usleep(20);
    }
}

/* Open MPI does not speak PMI-1, so under collrun or Hydra each process believes itself alone. */
static void refuse_to_run_apart(int size)
{
    const char *launched = getenv("PMI_SIZE");
    if (size > 1 || !launched || strtol(launched, NULL, 10) <= 1 ||
        getenv("OMPI_COMM_WORLD_SIZE") || site_excludes_program())
        return;
    preload_say(
        "the launcher started %s ranks, but Open MPI takes each for a job of its own. Start "
        "the program with Open MPI's mpirun; if it is meant to run alone, unset PMI_SIZE",
        launched);
    HOST(PMPI_Finalize)();
    exit(EXIT_FAILURE);
}

void attach(layer_arguments *arguments)
{
    const char *host = publish_host();
    if (!host || !has_our_abi(host))
        return;
    /* Spawned processes inherit the preload only by chance, and would overwrite the report. */
    MPI_Comm parent;
    HOST(PMPI_Comm_get_parent)(&parent);
    if (parent != MPI_COMM_NULL)
        return;

    int rank, size;
    HOST(PMPI_Comm_rank)(MPI_COMM_WORLD, &rank);
    HOST(PMPI_Comm_size)(MPI_COMM_WORLD, &size);
    if (strcmp(COLL_ABI, "openmpi") == 0)
        refuse_to_run_apart(size);
    await_all_ranks(rank, size);
    guard_finalize(size);

    bool excluded = site_excludes_program();
    const char *failure = excluded ? NULL : tight_limit();
    layer_starter *start = excluded || failure ? NULL : layer_load(&failure);
    int mine = start ? size : rank, first_absent;
    HOST(PMPI_Allreduce)(&mine, &first_absent, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    const char *report = getenv("COLL_REPORT");
    if (first_absent == rank && (failure || (report && *report)))
        preload_say("the MPI library keeps its collectives: rank %d: %s", rank,
                    failure ? failure : "the site's list excludes this program");
    if (!start || first_absent < size)
        return;

    static path table;
    table = site_path("../etc/libcoll/table.json");
    arguments->site_table = access(table.text, F_OK) == 0 ? table.text : NULL;
    start(arguments);
}
