#include "mpi/preload/presence.h"

#include "mpi/preload/roll_call.h"
#include "mpi/preload/say.h"
#include "support/settings/site_settings.h"
#include "support/text/last_words.h"
#include "support/time/running_clock.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

static MPI_Comm communicator_of(MPI_Group group)
{
    MPI_Comm made;
    HOST_SINCE_MPI_4(PMPI_Comm_create_from_group, MPI_Group, const char *, MPI_Info, MPI_Errhandler,
                     MPI_Comm *)
    (group, "libcoll", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &made);
    return made;
}

/* The connection to a neighbour in the roll call's tree. */
typedef struct edge {
    MPI_Comm comm;
    int peer;
} edge;

/* `job` is NULL after MPI_Init. With only sessions, the two ranks make a communicator. */
static edge edge_open(const MPI_Group *job, int rank, int peer)
{
    if (!job)
        return (edge){MPI_COMM_WORLD, peer};
    MPI_Group pair;
    HOST(PMPI_Group_incl)(*job, 2, rank < peer ? (int[]){rank, peer} : (int[]){peer, rank}, &pair);
    edge opened = {communicator_of(pair), rank < peer};
    HOST(PMPI_Group_free)(&pair);
    return opened;
}

static void edge_close(edge *opened)
{
    if (opened->comm != MPI_COMM_WORLD)
        HOST(PMPI_Comm_free)(&opened->comm);
}

static void edge_send(edge to, int number)
{
    HOST(PMPI_Send)(&number, 1, MPI_INT, to.peer, 0, to.comm);
}

static int edge_receive(edge from)
{
    int number;
    HOST(PMPI_Recv)(&number, 1, MPI_INT, from.peer, 0, from.comm, MPI_STATUS_IGNORE);
    return number;
}

/* Returns whether no rank is absent. Absent ranks cut the tree into parts, each of which borders on
 * an absent rank. So a minimum up and down each part tells all of its ranks. No message of the
 * program's can get in between, since a neighbour sends these messages before its program goes
 * on. */
static bool settle(const roll *known, const MPI_Group *job, int rank)
{
    if (known->own == NOT_ANNOUNCED)
        return false;
    int absent = known->absent, count = 0;
    edge children[CHILDREN];
    for (int i = 0; i < CHILDREN; i++)
        if (known->children[i] != NO_RANK) {
            children[count] = edge_open(job, rank, known->children[i]);
            int below = edge_receive(children[count++]);
            absent = below < absent ? below : absent;
        }
    if (known->parent != NO_RANK) {
        edge parent = edge_open(job, rank, known->parent);
        edge_send(parent, absent);
        absent = edge_receive(parent);
        edge_close(&parent);
    }
    for (int i = 0; i < count; i++) {
        edge_send(children[i], absent);
        edge_close(&children[i]);
    }
    if (absent != NO_RANK && known->is_lowest)
        preload_say(
            "the MPI library keeps its collectives: rank %d lacks libcoll, or started MPI "
            "without it. Preload it on every rank (mpirun -x LD_PRELOAD), before any profiler",
            absent);
    return absent == NO_RANK;
}

typedef struct deadline {
    int rank;
    double limit, start;
    running_clock clock;
    atomic_bool is_met;
} deadline;

static void deadline_set(deadline *due, int rank, int size)
{
    const char *timeout = setting_text("COLL_TIMEOUT");
    double asked = timeout ? strtod(timeout, NULL) : 0;
    *due = (deadline){rank, (asked > 0 && isfinite(asked) ? asked : 20) + size / 100.0};
    /* Lower ranks give up sooner, so that one rank prints the message before the job ends. */
    for (int rest = rank; rest; rest /= 2)
        due->limit++;
    due->start = running_clock_read(&due->clock);
}

/* Whether the deadline has passed. If so, this also prints the message. */
static bool deadline_has_passed(deadline *due)
{
    if (running_clock_read(&due->clock) - due->start <= due->limit)
        return false;
    preload_say("rank %d has waited %.0f s at its start for ranks that seem to lack libcoll. "
                "Preload it on every rank (mpirun -x LD_PRELOAD), or on none",
                due->rank, due->limit);
    await_stderr_reader();
    return true;
}

bool all_present_in_world(void)
{
    int rank, size;
    HOST(PMPI_Comm_rank)(MPI_COMM_WORLD, &rank);
    HOST(PMPI_Comm_size)(MPI_COMM_WORLD, &size);
    if (size == 1)
        return true;
    if (roll_call_result()->own != NO_STORE)
        return settle(roll_call_result(), NULL, rank);

    /* A rank without libcoll never enters this barrier, which cannot be cancelled. */
    deadline due;
    deadline_set(&due, rank, size);
    MPI_Request barrier;
    HOST(PMPI_Ibarrier)(MPI_COMM_WORLD, &barrier);
    for (int done = 0; HOST(PMPI_Test)(&barrier, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;
         usleep(20))
        if (deadline_has_passed(&due))
            HOST(PMPI_Abort)(MPI_COMM_WORLD, 1);
    return true;
}

/* This thread may not call the host, whose thread level it does not know. */
static void *watch_deadline(void *argument)
{
    for (deadline *due = argument; !due->is_met; usleep(500))
        if (deadline_has_passed(due))
            _exit(EXIT_FAILURE);
    return NULL;
}

bool all_present_in_session(MPI_Group job, MPI_Comm *all)
{
    int rank, size;
    HOST(PMPI_Group_rank)(job, &rank);
    HOST(PMPI_Group_size)(job, &size);
    bool must_guess = roll_call_result()->own == NO_STORE;
    if (!must_guess && !settle(roll_call_result(), &job, rank))
        return false;

    /* Making a communicator has no nonblocking form, so a thread watches the time. */
    deadline due;
    deadline_set(&due, rank, size);
    pthread_t watcher;
    bool is_watched = must_guess && pthread_create(&watcher, NULL, watch_deadline, &due) == 0;
    *all = communicator_of(job);
    due.is_met = true;
    if (is_watched)
        pthread_join(watcher, NULL);
    return true;
}
