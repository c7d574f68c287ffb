/* Starts and stops the layer. It runs from the end of MPI_Init to the last callback of MPI_Finalize
 * or, in a program with only sessions, from the first communicator of all ranks to the end of the
 * last session. */
#include "mpi/calls/call.h"
#include "mpi/calls/entry_points.h"
#include "mpi/calls/observed_host_calls.h"
#include "mpi/calls/observed_requests.h"
#include "mpi/datatypes/describe.h"
#include "mpi/gpu/runtimes.h"
#include "mpi/host/bootstrap.h"
#include "mpi/host/devices.h"
#include "mpi/host/edge_order.h"
#include "mpi/host/errors.h"
#include "mpi/host/interfaces.h"
#include "mpi/host/progress.h"
#include "mpi/host/shim.h"
#include "mpi/requests/lifetime.h"
#include "runtime/job/job.h"
#include "runtime/profile/profile.h"
#include "runtime/waiting/helper.h"
#include "support/settings/site.h"

#include <stdlib.h>

/* MPICH's finalize turns its locks off before it runs the attribute callbacks, so by then no other
 * thread may be inside the host. Stop the helper thread if its messages go through the host. */
static void before_finalize(void)
{
    if (job_shim()->calls_host)
        helper_retire();
}

static void stop(void)
{
    before_finalize(); /* a profiler may have bypassed libcoll's MPI_Finalize */
    int rank;
    PMPI_Comm_rank(host_mpi.all, &rank);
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
    if (all_calls.may_have_device_buffers)
        PMPI_Comm_free(&host_mpi.self);
}

static void adopt(word comm)
{
    communicator_of(comm_in_word(comm), true);
}

/* Facts that survey() ORs over all ranks: each holds for the job if it holds on any rank. */
enum { MAY_USE_GPU = 1, HAS_GPU_RUNTIME = 2, MISSES_WAITS = 4, LACKS_THREADS = 8 };

static int survey(const layer_arguments *from)
{
    settings asked;
    bool looks_for_gpus = settings_read(&asked) != COLL_OK || !asked.host_buffers;
    int facts = (looks_for_gpus && devices_include_gpu() ? MAY_USE_GPU : 0) |
                (looks_for_gpus && gpu_runtime_is_loaded() ? MAY_USE_GPU | HAS_GPU_RUNTIME : 0) |
                (from->misses_waits ? MISSES_WAITS : 0) |
                (host_mpi.threaded && host_mpi.all == MPI_COMM_WORLD ? 0 : LACKS_THREADS);
    PMPI_Allreduce(MPI_IN_PLACE, &facts, 1, MPI_INT, MPI_BOR, host_mpi.all);
    return facts;
}

/* Starts the job with hwloc's plugins hidden. They only find I/O devices, which libcoll does not
 * ask hwloc about. Loading them takes milliseconds and leaves megabytes of libraries in the
 * process. */
static coll_status start_without_plugins(const bootstrap *members, const job_host *host,
                                         coll_team **world)
{
    bool hides = !getenv("HWLOC_PLUGINS_PATH") && setenv("HWLOC_PLUGINS_PATH", "", 0) == 0;
    coll_status status = job_start(members, host, world);
    if (hides)
        unsetenv("HWLOC_PLUGINS_PATH");
    return status;
}

static coll_team *start_job(void)
{
    static job_host host = {.progress = host_progress, .open_shim = host_shim_open};
    host.name = host_library_name();
    host.fabric_needs_host = devices_need_host_transport();
    host.interfaces = host_interfaces();
    host.bars_threads = !host_mpi.threaded;
    host.site_table = site_table();
    host.wait = host_progress_start();
    bootstrap members = world_bootstrap(&host_mpi.all);
    coll_team *world;
    coll_status status = start_without_plugins(&members, &host, &world);
    if (status == COLL_OK)
        return world;

    abort_if_out_of_step();
    bool fatal = status == COLL_ERROR_SETTING;
    if (members.rank == 0)
        say("%s%s", fatal ? "" : "the MPI library keeps its collectives: ", coll_error_message());
    host_progress_stop();
    if (fatal) {
        /* All ranks know of the error, so they exit in an orderly way. An abort could lose the
         * message. */
        if (host_mpi.all == MPI_COMM_WORLD)
            PMPI_Finalize();
        else
            PMPI_Barrier(host_mpi.all);
        exit(EXIT_FAILURE);
    }
    return NULL;
}

/* Takes over the wait, test and point-to-point calls. This is put off until libcoll's first
 * request, so that a program without nonblocking collectives pays nothing in its waits. */
static void install_request_calls(void)
{
    install_waits();
    install_fortran_waits();
    host_progress_ask_for_callbacks();
    install_messages();
    if (all_calls.are_observed)
        install_observed_requests();
    if (job_settings()->report)
        install_observed_host_calls();
}

const running_layer *coll_mpi_start_layer(const layer_arguments *from)
{
    static const running_layer running = {before_finalize, stop, adopt};
    host_library_examine(comm_in_word(from->all));
    int facts = survey(from);
    host_mpi.admits_helper = !(facts & LACKS_THREADS);
    dispatch = from->tables;
    coll_team *world = start_job();
    if (!world)
        return NULL;

    edge_order_learn();
    /* A callback would enter the host transport from inside one of its own calls. */
    host_mpi.calls_back &= !job_shim()->calls_host;
    all_calls.may_have_device_buffers = facts & MAY_USE_GPU;
    if (all_calls.may_have_device_buffers)
        host_mpi.self = host_make_lone_communicator();
    all_calls.are_observed = settings_need_profile(job_settings());
    if (facts & MISSES_WAITS)
        all_calls.request_refusal = "a library in front of libcoll wraps the wait and test calls";
    if (job_shim()->bars_helper)
        all_calls.request_refusal =
            "a request over the host transport, without MPI_THREAD_MULTIPLE";
    datatypes_start();
    communicators_start(world, facts & HAS_GPU_RUNTIME ? GPU_RUNTIME_LOADED : 0);
    served_requests_start(install_request_calls);

    install_collectives();
    install_constructors();
    install_probes();
    install_memory(world);
    install_fortran_collectives();
    if (job_settings()->report)
        install_observed_host_calls();
    return &running;
}
