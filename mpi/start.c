/* The layer's life, from the end of MPI_Init to the last callback of MPI_Finalize. */
#include "mpi/calls/call.h"
#include "mpi/calls/entry_points.h"
#include "mpi/calls/observed_requests.h"
#include "mpi/datatypes/describe.h"
#include "mpi/host/bootstrap.h"
#include "mpi/host/devices.h"
#include "mpi/host/errors.h"
#include "mpi/host/interfaces.h"
#include "mpi/host/progress.h"
#include "mpi/host/shim.h"
#include "mpi/requests/lifetime.h"
#include "runtime/job/job.h"
#include "runtime/profile/profile.h"

#include <stdlib.h>

static MPI_Comm private_copy(MPI_Comm comm)
{
    /* Unlike a dup, this leaves alone the attributes that a profiler has set. */
    MPI_Group group;
    MPI_Comm copy;
    PMPI_Comm_group(comm, &group);
    PMPI_Comm_create(comm, group, &copy);
    PMPI_Group_free(&group);
    PMPI_Comm_set_errhandler(copy, MPI_ERRORS_RETURN);
    return copy;
}

static int stop(MPI_Comm comm, int key, void *value, void *context)
{
    (void)comm, (void)key, (void)value, (void)context;
    int rank;
    PMPI_Comm_rank(host_mpi.world, &rank);
    profile_end_run();
    served_requests_stop();
    communicators_stop();
    datatypes_stop();
    if (coll_finalize() != COLL_OK) {
        abort_if_out_of_step();
        if (rank == 0)
            say("%s", coll_error_message());
    }
    host_progress_stop();
    PMPI_Comm_free(&host_mpi.self);
    PMPI_Comm_free(&host_mpi.world);
    return MPI_SUCCESS;
}

/* Finalize begins by deleting the attributes of MPI_COMM_SELF, newest first. So the program's
 * callbacks are still served, and it does not matter who wraps MPI_Finalize. */
static void stop_at_finalize(void)
{
    int keyval;
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, stop, &keyval, NULL);
    PMPI_Comm_set_attr(MPI_COMM_SELF, keyval, NULL);
    PMPI_Comm_free_keyval(&keyval);
}

/* What holds for the job if it holds on any rank. */
enum { SEES_GPU = 1, MISSES_WAITS = 2, HAS_OUTPUT = 4 };

static int survey(const layer_arguments *from)
{
    settings asked;
    bool has_output = settings_read(&asked) != COLL_OK || settings_need_profile(&asked);
    int facts = (!asked.host_buffers && devices_include_gpu() ? SEES_GPU : 0) |
                (from->misses_waits ? MISSES_WAITS : 0) | (has_output ? HAS_OUTPUT : 0);
    PMPI_Allreduce(MPI_IN_PLACE, &facts, 1, MPI_INT, MPI_BOR, MPI_COMM_WORLD);
    return facts;
}

/* hwloc's plugins find devices, which libcoll does not ask it about. Loading them takes
 * milliseconds, and leaves megabytes of their libraries in the process. */
static coll_status start_without_plugins(const bootstrap *members, const job_host *host,
                                         coll_team **world)
{
    bool hides = !getenv("HWLOC_PLUGINS_PATH") && setenv("HWLOC_PLUGINS_PATH", "", 0) == 0;
    coll_status status = job_start(members, host, world);
    if (hides)
        unsetenv("HWLOC_PLUGINS_PATH");
    return status;
}

static coll_team *start_job(const layer_arguments *from)
{
    static job_host host = {.progress = host_progress, .open_shim = host_shim_open};
    host.fabric_needs_host = devices_need_host_transport();
    host.interfaces = host_interfaces();
    host.site_table = from->site_table;
    host.wait = host_progress_start();
    host_mpi.world = private_copy(MPI_COMM_WORLD);
    bootstrap members = world_bootstrap(&host_mpi.world);
    coll_team *world;
    coll_status status = start_without_plugins(&members, &host, &world);
    if (status == COLL_OK)
        return world;

    abort_if_out_of_step();
    bool fatal = status == COLL_ERROR_SETTING;
    if (members.rank == 0)
        say("%s%s", fatal ? "" : "the MPI library keeps its collectives: ", coll_error_message());
    host_progress_stop();
    PMPI_Comm_free(&host_mpi.world);
    if (fatal) {
        /* All ranks know, so they leave in order: an abort could lose the message. */
        PMPI_Finalize();
        exit(EXIT_FAILURE);
    }
    return NULL;
}

/* Put off until libcoll's first request, so that a program with none pays nothing in its waits. */
static void install_request_calls(void)
{
    install_waits();
    install_fortran_waits();
    host_progress_ask_for_callbacks();
    install_messages();
    if (all_calls.are_observed)
        install_observed_requests();
}

static const char gpu_refusal[] =
    "a rank sees a GPU (COLL_HOST_BUFFERS=1 says that no buffer lies there)";

void coll_mpi_start_layer(const layer_arguments *from)
{
    int facts = survey(from), level;
    /* A job with GPUs needs the runtime only to write its report, or to name a bad setting. */
    if (facts & SEES_GPU && !(facts & HAS_OUTPUT))
        return;
    PMPI_Query_thread(&level);
    host_mpi.threaded = level == MPI_THREAD_MULTIPLE;
    dispatch = from->tables;
    coll_team *world = start_job(from);
    if (!world)
        return;

    host_mpi.self = private_copy(MPI_COMM_SELF);
    all_calls.are_observed = settings_need_profile(job_settings());
    if (facts & MISSES_WAITS)
        all_calls.request_refusal = "a library in front of libcoll wraps the wait and test calls";
    if (job_shim()->calls_host)
        all_calls.request_refusal = "a nonblocking or persistent call over the host transport";
    datatypes_start();
    communicators_start(world, facts & SEES_GPU ? gpu_refusal : NULL);
    served_requests_start(install_request_calls);
    stop_at_finalize();

    install_collectives();
    install_constructors();
    install_fortran_collectives();
}
