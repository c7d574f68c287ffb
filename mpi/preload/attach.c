#include "mpi/preload/attach.h"

#include "mpi/preload/exclusion.h"
#include "mpi/preload/finalize_guard.h"
#include "mpi/preload/fortran_check.h"
#include "mpi/preload/host_symbols.h"
#include "mpi/preload/limits.h"
#include "mpi/preload/load_layer.h"
#include "mpi/preload/presence.h"
#include "mpi/preload/say.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const running_layer *layer;
/* libcoll opens a session of its own, so that the program may end its sessions in any order. */
static word own_session; /* a session fits a word under every ABI */
static MPI_Comm own_world;

static word word_of(MPI_Comm comm)
{
    return (word)(uintptr_t)comm; // NOLINT(performance-no-int-to-ptr): MPICH's are numbers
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

/* `refusal` is this rank's reason to leave the job to the host, or NULL. */
static void start_layer(layer_arguments *arguments, MPI_Comm all, const char *refusal)
{
    int rank, size;
    HOST(PMPI_Comm_rank)(all, &rank);
    HOST(PMPI_Comm_size)(all, &size);
    finalize_guard_prepare(all, size);

    /* A refusal holds for every run of the program, so it is printed only under COLL_REPORT. A
     * failure is always printed. */
    if (!refusal)
        refusal = site_excludes_program() ? "the site's list excludes this program"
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

static int world_rank(void)
{
    int rank;
    HOST(PMPI_Comm_rank)(MPI_COMM_WORLD, &rank);
    return rank;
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
    if (!all_present_in_world())
        return;
    start_layer(arguments, MPI_COMM_WORLD, NULL);
    call_at_finalize(at_end);
}

static MPI_Comm comm_at(const void *made, bool is_fortran)
{
    if (!is_fortran)
        return *(const MPI_Comm *)made;
    /* If the host has no conversion function, its handles are the same in both languages. Passing a
     * long suits a host whose MPI_Fint has either width. */
    MPI_Comm (*convert)(long) = dlsym(RTLD_DEFAULT, "PMPI_Comm_f2c");
    return convert ? convert(*(const int *)made) : *(const MPI_Comm *)made;
}

static bool asks_for_threads(word argument, bool is_fortran)
{
    MPI_Info info = (MPI_Info)(uintptr_t)argument; // NOLINT(performance-no-int-to-ptr): a handle
    if (is_fortran) {
        MPI_Info (*convert)(long) = dlsym(RTLD_DEFAULT, "PMPI_Info_f2c");
        info = convert ? convert(*(const int *)argument) : *(const MPI_Info *)argument;
    }
    char level[32];
    int found = false;
    if (info != MPI_INFO_NULL)
        HOST(PMPI_Info_get)(info, "thread_level", sizeof level - 1, level, &found);
    return found && strcasecmp(level, "MPI_THREAD_MULTIPLE") == 0;
}

/* Whether `comm` has all ranks of the job. Opens libcoll's own session to find out, and leaves it
 * open. */
static bool has_all_ranks(MPI_Comm comm, MPI_Group *job)
{
    if (HOST_SINCE_MPI_4(PMPI_Session_init, MPI_Info, MPI_Errhandler,
                         word *)(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &own_session) != MPI_SUCCESS)
        return false;
    HOST_SINCE_MPI_4(PMPI_Group_from_session_pset, word, const char *, MPI_Group *)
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
    HOST_SINCE_MPI_4(PMPI_Session_finalize, word *)(&own_session);
    own_session = NULL;
}

/* While libcoll starts, another thread could make calls that the host serves on one rank and
 * libcoll on the next. So with threads the host keeps the job. */
static bool attach_to_sessions(layer_arguments *arguments, const void *made, bool is_fortran,
                               bool is_threaded)
{
    MPI_Comm comm = comm_at(made, is_fortran);
    MPI_Group job;
    if (comm == MPI_COMM_NULL)
        return false;
    bool is_whole = has_all_ranks(comm, &job);
    bool all_present = is_whole && all_present_in_session(job, &own_world);
    if (all_present)
        start_layer(arguments, own_world,
                    is_threaded ? "the program's sessions are for several threads" : NULL);
    if (own_session)
        HOST(PMPI_Group_free)(&job);
    if (own_session && !all_present)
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

const abi_attacher FOR_ABI(attacher) = {.name = COLL_ABI,
                                        .can_hang_at_finalize = finalize_can_hang,
                                        .asks_for_threads = asks_for_threads,
                                        .world_rank = world_rank,
                                        .to_world = attach_to_world,
                                        .to_sessions = attach_to_sessions,
                                        .adopt = adopt,
                                        .before_finalize = before_finalize,
                                        .detach = detach};
