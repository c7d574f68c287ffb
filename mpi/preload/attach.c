#include "mpi/preload/attach.h"

#include "mpi/preload/exclusion.h"
#include "mpi/preload/finalize_guard.h"
#include "mpi/preload/fortran_check.h"
#include "mpi/preload/host_symbols.h"
#include "mpi/preload/limits.h"
#include "mpi/preload/load_layer.h"
#include "mpi/preload/say.h"
#include "support/basics.h"
#include "support/last_words.h"
#include "support/running_clock.h"
#include "support/site_settings.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const running_layer *layer;
/* libcoll's own, so that it matters not which of its sessions the program ends first. */
static word own_session;
static MPI_Comm own_world;

static word word_of(MPI_Comm comm)
{
    return (word)(uintptr_t)comm; // NOLINT(performance-no-int-to-ptr): MPICH's are numbers
}

/* A rank without libcoll never enters this barrier. It cannot be cancelled, so the job is aborted.
 */
static void await_all_ranks(MPI_Comm all)
{
    int rank, size;
    HOST(PMPI_Comm_rank)(all, &rank);
    HOST(PMPI_Comm_size)(all, &size);
    const char *timeout = setting_text("COLL_TIMEOUT");
    double asked = timeout ? strtod(timeout, NULL) : 0;
    double limit = (asked > 0 && isfinite(asked) ? asked : 20) + size / 100.0;
    /* Lower ranks give up sooner, so that one rank prints the message before the job ends. */
    for (int rest = rank; rest; rest /= 2)
        limit++;

    MPI_Request barrier;
    HOST(PMPI_Ibarrier)(all, &barrier);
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
            HOST(PMPI_Abort)(all, 1);
        }
        usleep(20);
    }
}

/* Open MPI does not speak PMI-1, so under Hydra each process believes itself alone. */
static void refuse_to_run_apart(int size)
{
    const char *launched = getenv("PMI_SIZE");
    if (size > 1 || !launched || strtol(launched, NULL, 10) <= 1 ||
        getenv("OMPI_COMM_WORLD_SIZE") || site_excludes_program())
        return;
    preload_say(
        "the launcher started %s ranks, but Open MPI takes each for a job of its own. Start "
        "the program with mpirun or collrun; if it is meant to run alone, unset PMI_SIZE",
        launched);
    HOST(PMPI_Finalize)();
    exit(EXIT_FAILURE);
}

static void start_layer(layer_arguments *arguments, MPI_Comm all)
{
    int rank, size;
    HOST(PMPI_Comm_rank)(all, &rank);
    HOST(PMPI_Comm_size)(all, &size);
    finalize_guard_prepare(all, size);

    /* A refusal holds for every run of the program, so only a failure is always printed. */
    const char *refusal = site_excludes_program() ? "the site's list excludes this program"
                                                  : unfit_fortran_bindings();
    const char *failure = refusal ? NULL : tight_limit();
    layer_starter *start = refusal || failure ? NULL : layer_load(COLL_ABI, &failure);
    int mine = start ? size : rank, first_absent;
    HOST(PMPI_Allreduce)(&mine, &first_absent, 1, MPI_INT, MPI_MIN, all);
    if (first_absent == rank && (failure || user_asks_for_report()))
        preload_say("the MPI library keeps its collectives: rank %d: %s", rank,
                    failure ? failure : refusal);
    arguments->all = word_of(all);
    if (start && first_absent == size)
        layer = start(arguments);
}

static void (*due_at_finalize)(void);

static int on_finalize(MPI_Comm comm, int key, void *value, void *context)
{
    (void)comm, (void)key, (void)value, (void)context;
    due_at_finalize();
    return MPI_SUCCESS;
}

static int copy_nothing(MPI_Comm comm, int key, void *context, void *value, void *copy, int *copied)
{
    (void)comm, (void)key, (void)context, (void)value, (void)copy;
    *copied = false;
    return MPI_SUCCESS;
}

/* Finalize begins by deleting the attributes of MPI_COMM_SELF, newest first. So the program's
 * callbacks are still served, and it does not matter who wraps MPI_Finalize. */
static void call_at_finalize(void (*at_end)(void))
{
    int keyval;
    due_at_finalize = at_end;
    HOST(PMPI_Comm_create_keyval)(copy_nothing, on_finalize, &keyval, NULL);
    HOST(PMPI_Comm_set_attr)(MPI_COMM_SELF, keyval, NULL);
    HOST(PMPI_Comm_free_keyval)(&keyval);
}

static void attach_to_world(layer_arguments *arguments, void (*at_end)(void))
{
    /* Spawned processes inherit the preload only by chance, and would overwrite the report. */
    MPI_Comm parent;
    HOST(PMPI_Comm_get_parent)(&parent);
    if (parent != MPI_COMM_NULL)
        return;
    int size;
    HOST(PMPI_Comm_size)(MPI_COMM_WORLD, &size);
    if (strcmp(COLL_ABI, "openmpi") == 0)
        refuse_to_run_apart(size);
    await_all_ranks(MPI_COMM_WORLD);
    start_layer(arguments, MPI_COMM_WORLD);
    call_at_finalize(at_end);
}

static MPI_Comm comm_at(const void *made, bool is_fortran)
{
    if (!is_fortran)
        return *(const MPI_Comm *)made;
    /* Where there is no such function, the handles are the same. A long suits a host whose
     * MPI_Fint has either width. */
    MPI_Comm (*convert)(long) = dlsym(RTLD_DEFAULT, "PMPI_Comm_f2c");
    return convert ? convert(*(const int *)made) : *(const MPI_Comm *)made;
}

/* The header may be older than sessions. One of them fits a word under every ABI. */
#define SESSIONS(name, ...) ((int (*)(__VA_ARGS__))dlsym(RTLD_DEFAULT, name))

/* By a session of libcoll's own, which is left open. */
static bool has_all_ranks(MPI_Comm comm, MPI_Group *job)
{
    if (SESSIONS("PMPI_Session_init", MPI_Info, MPI_Errhandler,
                 word *)(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &own_session) != MPI_SUCCESS)
        return false;
    SESSIONS("PMPI_Group_from_session_pset", word, const char *, MPI_Group *)
    (own_session, "mpi://WORLD", job);
    MPI_Group members, common;
    int job_size, size, in_job;
    HOST(PMPI_Comm_group)(comm, &members);
    HOST(PMPI_Group_size)(*job, &job_size);
    HOST(PMPI_Group_size)(members, &size);
    HOST(PMPI_Group_intersection)(members, *job, &common);
    HOST(PMPI_Group_size)(common, &in_job);
    HOST(PMPI_Group_free)(&common);
    HOST(PMPI_Group_free)(&members);
    return size == job_size && in_job == job_size;
}

static void close_own_session(void)
{
    SESSIONS("PMPI_Session_finalize", word *)(&own_session);
    own_session = NULL;
}

static bool attach_to_sessions(layer_arguments *arguments, const void *made, bool is_fortran)
{
    MPI_Comm comm = comm_at(made, is_fortran);
    MPI_Group job;
    if (comm == MPI_COMM_NULL)
        return false;
    bool is_whole = has_all_ranks(comm, &job);
    if (is_whole) {
        await_all_ranks(comm);
        SESSIONS("PMPI_Comm_create_from_group", MPI_Group, const char *, MPI_Info, MPI_Errhandler,
                 MPI_Comm *)
        (job, "libcoll", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &own_world);
        start_layer(arguments, own_world);
    }
    if (own_session)
        HOST(PMPI_Group_free)(&job);
    if (own_session && !is_whole)
        close_own_session();
    return is_whole;
}

static void adopt(const void *made, bool is_fortran)
{
    if (layer)
        layer->adopt(word_of(comm_at(made, is_fortran)));
}

static void before_finalize(void)
{
    if (layer)
        layer->before_finalize();
}

static void detach(void)
{
    if (layer)
        layer->stop();
    layer = NULL;
    finalize_guard_line_up();
    if (own_session) {
        HOST(PMPI_Comm_free)(&own_world);
        close_own_session();
    }
}

const abi_attacher FOR_ABI(attacher) = {COLL_ABI, attach_to_world, attach_to_sessions,
                                        adopt,    before_finalize, detach};
