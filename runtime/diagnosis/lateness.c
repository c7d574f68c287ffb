#include "runtime/diagnosis/lateness.h"

#include "runtime/diagnosis/team_list.h"
#include "runtime/progress/calls.h"
#include "runtime/progress/team_failure.h"

#include <stdlib.h>

enum { BATCH_CALLS = 128 };

typedef struct timed_rank {
    float seconds;
    int32_t rank;
} timed_rank;

typedef struct timed_calls {
    size_t count;
    report_row *rows[BATCH_CALLS];
    timed_rank mine[BATCH_CALLS], least[BATCH_CALLS];
    coll_team *team;
    struct timed_calls *next;
} timed_calls;

static _Atomic uint64_t compared, last;

static bool waits_for_all(const operation *call)
{
    collective kind = call->collective;
    bool all_to_all =
        kind == ALLREDUCE || kind == REDUCE_SCATTER_BLOCK || kind == ALLGATHER || kind == ALLTOALL;
    return kind == BARRIER || (all_to_all && call->bytes > 0);
}

void lateness_after(coll_team *team, const operation *done, report_row *row, double seconds)
{
    if (!waits_for_all(done) || team->size == 1)
        return;
    if (!team->timed && !(team->timed = calloc(1, sizeof *team->timed))) {
        team_break(team, fail_for_memory());
        return;
    }
    timed_calls *batch = team->timed;
    batch->rows[batch->count] = row;
    batch->mine[batch->count++] = (timed_rank){(float)seconds, team->rank};
}

static void tally(coll_team *team, void *context)
{
    timed_calls *batch = context;
    for (size_t i = 0; !team->failure && i < batch->count; i++) {
        batch->rows[i]->compared_calls++;
        batch->rows[i]->waiting_nanoseconds +=
            (uint64_t)(1e9 * (double)(batch->mine[i].seconds - batch->least[i].seconds));
        compared++;
        last += batch->least[i].rank == team->rank;
    }
    free(batch);
}

static void queue_comparison(coll_team *team, timed_calls *batch, call_label label)
{
    operation least = {.collective = ALLREDUCE,
                       .input = batch->mine,
                       .output = batch->least,
                       .bytes = batch->count * sizeof(timed_rank),
                       .reduction = reduction_predefined(COLL_FLOAT_PAIR, COLL_MINLOC)};
    if (operation_detach(team, &least, label, tally, batch) != COLL_OK)
        free(batch);
}

static void compare(coll_team *team, call_label label)
{
    timed_calls *batch = team->timed;
    team->timed = NULL;
    if (batch)
        queue_comparison(team, batch, label);
}

void lateness_before(coll_team *team)
{
    if (team->timed && team->timed->count == BATCH_CALLS)
        compare(team, OWN_CALL);
}

/* Ranks may free a team, or finish, at very different times, so the watchdog is not to see these.
 */
void lateness_compare(coll_team *team)
{
    compare(team, NO_CALL);
}

static void take_batch(coll_team *team, void *context)
{
    timed_calls **taken = context;
    if (!team->timed)
        return;
    team->timed->team = team;
    team->timed->next = *taken;
    *taken = team->timed;
    team->timed = NULL;
}

void lateness_compare_all(void)
{
    timed_calls *taken = NULL;
    team_list_visit(take_batch, &taken);
    for (timed_calls *batch; (batch = taken);) {
        taken = batch->next;
        queue_comparison(batch->team, batch, NO_CALL);
    }
}

late_tally lateness_take_tally(void)
{
    return (late_tally){atomic_exchange(&compared, 0), atomic_exchange(&last, 0)};
}
