#include "mpi/communicators/pending_dups.h"

#include "mpi/host/errors.h"
#include "runtime/teams/team.h"
#include "runtime/teams/team_making.h"

#include <stdlib.h>

typedef struct pending_dup {
    pending_copy *pending;
    int topology;
    struct pending_dup *next, **link;
} pending_dup;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pending_dup *unclaimed;
static atomic_bool has_had_any, is_stopped;
static int keyval;
/* Set while this thread sets, copies or deletes the attribute itself, so that the callbacks can
 * tell that from the program's own duplicating and freeing. */
static _Thread_local bool is_busy;

static coll_team *finish(pending_dup *claimed)
{
    lock_if_threaded(&lock);
    if ((*claimed->link = claimed->next))
        claimed->next->link = claimed->link;
    unlock_if_threaded(&lock);
    coll_team *team = team_copy_finish(claimed->pending);
    free(claimed);
    return team;
}

static void drop(pending_dup *unused)
{
    coll_team *team = finish(unused);
    if (team)
        team_drop(team);
}

static int on_copy(MPI_Comm comm, int key, void *context, void *value, void *copy, int *copied)
{
    (void)comm, (void)key, (void)context;
    *(void **)copy = value;
    *copied = is_busy;
    return MPI_SUCCESS;
}

static int on_delete(MPI_Comm comm, int key, void *value, void *context)
{
    (void)comm, (void)key, (void)context;
    if (!is_busy && !is_stopped)
        drop(value);
    return MPI_SUCCESS;
}

bool pending_dup_begin(MPI_Comm parent, coll_team *team, int topology)
{
    /* This is a nested call if a Fortran binding has called the C function. */
    if (is_busy)
        return false;
    pending_dup *added = malloc(sizeof *added);
    if (!added || !(added->pending = team_copy_begin(team))) {
        free(added);
        abort_for_memory(parent);
        return false;
    }
    added->topology = topology;
    lock_if_threaded(&lock);
    added->link = &unclaimed;
    if ((added->next = unclaimed))
        unclaimed->link = &added->next;
    unclaimed = added;
    unlock_if_threaded(&lock);
    has_had_any = is_busy = true;
    PMPI_Comm_set_attr(parent, keyval, added);
    return true;
}

void pending_dup_end(MPI_Comm parent)
{
    PMPI_Comm_delete_attr(parent, keyval);
    is_busy = false;
}

bool pending_dup_claim(MPI_Comm comm, coll_team **team, int *topology)
{
    pending_dup *found;
    int has_inherited = false;
    if (!has_had_any || PMPI_Comm_get_attr(comm, keyval, &found, &has_inherited) != MPI_SUCCESS ||
        !has_inherited)
        return false;
    bool was_busy = is_busy;
    is_busy = true;
    PMPI_Comm_delete_attr(comm, keyval);
    is_busy = was_busy;
    *topology = found->topology;
    *team = finish(found);
    return true;
}

void pending_dups_start(void)
{
    PMPI_Comm_create_keyval(on_copy, on_delete, &keyval, NULL);
}

void pending_dups_stop(void)
{
    is_stopped = true;
    while (unclaimed)
        drop(unclaimed);
    PMPI_Comm_free_keyval(&keyval);
}
