/* coll_team_create: a team that its members make alone. They agree through point-to-point messages,
 * in a context that comes from the parent and the list. So the parent's other ranks take no part,
 * and threads may make teams of different lists at once. */
#include "runtime/diagnosis/deaths.h"
#include "runtime/job/job.h"
#include "runtime/waiting/backoff.h"
#include "runtime/waiting/waiting.h"
#include "support/time/running_clock.h"

#include <stdlib.h>

/* The ranks that are making the team. */
typedef struct founders {
    const coll_team *parent;
    const int *ranks; /* their ranks in the parent */
    int *job_ranks;
    int count, own; /* `own` is this rank's index in the list */
    uint64_t context;
} founders;

/* A failed exchange leaves messages behind, which a second attempt would take for its own. */
static _Atomic uint64_t failed_contexts[64];
static atomic_size_t failures;

static bool has_failed_before(uint64_t context)
{
    bool found = failures > LENGTH(failed_contexts);
    for (size_t i = 0; !found && i < failures; i++)
        found = failed_contexts[i % LENGTH(failed_contexts)] == context;
    return found;
}

static coll_status fail_for_member(const founders *all, int index, coll_status status,
                                   const char *what)
{
    const locality *place = team_locality(all->parent, all->ranks[index]);
    return fail(status, "a team cannot be made: rank %d of %s (%s, pid %d) %s", all->ranks[index],
                all->parent->name, place->hostname, place->pid, what);
}

/* Waits for a message to or from the member at `index`. */
static coll_status await(const founders *all, message *one, int index)
{
    running_clock clock = {0};
    double timeout = all->parent->timeout, until = running_clock_read(&clock) + timeout;
    for (backoff wait = {0}; !message_is_done(one); backoff_pause(&wait)) {
        int dead = deaths_find(all->job_ranks, all->count);
        if (dead != NOBODY)
            return fail_for_member(all, dead, COLL_ERROR_PEER, "has died, or left the job");
        if (timeout > 0 && running_clock_read(&clock) > until)
            return fail_for_member(all, index, COLL_ERROR_TIMEOUT,
                                   "or one that it waits for has not come in time");
    }
    return one->status == COLL_OK ? COLL_OK
           : one->status == COLL_ERROR_MEMORY
               ? fail_for_memory()
               : fail_for_member(all, index, COLL_ERROR_PEER, "cannot be reached");
}

static coll_status exchange(const founders *all, int distance, char *blocks, size_t held,
                            size_t bytes)
{
    int to = (all->own - distance + all->count) % all->count,
        from = (all->own + distance) % all->count;
    message_header header = {all->context, bytes, all->own};
    message send = {.is_send = true, .peer = all->job_ranks[to], .data = blocks, .header = header},
            receive = {.peer = all->job_ranks[from], .data = blocks + held, .header = header};
    message_start(&receive);
    message_start(&send);
    coll_status status = await(all, &send, to);
    if (status == COLL_OK)
        status = await(all, &receive, from);
    message_cancel(&send, status);
    message_cancel(&receive, status);
    return status;
}

static void reverse(char *bytes, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        char held = bytes[i];
        bytes[i] = bytes[count - 1 - i];
        bytes[count - 1 - i] = held;
    }
}

/* Bruck's allgather. It collects the blocks from this rank's own on, and then rotates them. */
static coll_status allgather(void *context, const void *mine, void *blocks, size_t bytes)
{
    const founders *all = context;
    coll_status status = COLL_OK;
    memcpy(blocks, mine, bytes);
    for (int held = 1; status == COLL_OK && held < all->count; held *= 2)
        status = exchange(all, held, blocks, (size_t)held * bytes,
                          (size_t)fewer(held, all->count - held) * bytes);
    if (status != COLL_OK)
        failed_contexts[failures++ % LENGTH(failed_contexts)] = all->context;
    size_t total = (size_t)all->count * bytes, front = (size_t)all->own * bytes;
    reverse(blocks, total);
    reverse(blocks, front);
    reverse((char *)blocks + front, total - front);
    return status;
}

/* Checks the list, and fills in the rest of `all`. `is_listed` must hold a zero for each rank of
 * the parent. */
static coll_status read_list(founders *all, int *is_listed)
{
    const coll_team *parent = all->parent;
    all->own = NOBODY;
    all->context = ~parent->history.identity;
    for (int i = 0; i < all->count; i++) {
        int rank = all->ranks[i];
        if (rank < 0 || rank >= parent->size)
            return fail(COLL_ERROR_ARGUMENT,
                        "coll_team_create: %d is not one of the parent's ranks 0 to %d", rank,
                        parent->size - 1);
        if (is_listed[rank]++)
            return fail(COLL_ERROR_ARGUMENT, "coll_team_create: rank %d is listed twice", rank);
        all->job_ranks[i] = parent->transport.layout->job_ranks[rank];
        all->context = hash_word(all->context, (uint64_t)rank);
        all->own = rank == parent->rank ? i : all->own;
    }
    return all->own != NOBODY
               ? COLL_OK
               : fail(COLL_ERROR_ARGUMENT, "coll_team_create: the list lacks the calling rank, %d",
                      parent->rank);
}

coll_status coll_team_create(coll_team *parent, const int *ranks, int count, coll_team **team)
{
    if (!parent || !ranks || !team || count < 1)
        return fail(
            COLL_ERROR_ARGUMENT,
            "coll_team_create needs a parent, a list of ranks, and an address for the team");
    *team = NULL;
    if (parent->has_outlived_job)
        return fail(COLL_ERROR_STATE, "coll_team_create: the parent's job has ended");
    founders all = {parent, ranks, calloc((size_t)count + (size_t)parent->size, sizeof(int)),
                    count};
    coll_status status = all.job_ranks ? read_list(&all, all.job_ranks + count) : fail_for_memory();
    if (status == COLL_OK && has_failed_before(all.context))
        status = fail(COLL_ERROR_STATE,
                      "coll_team_create: making a team of this list has failed before. List the "
                      "ranks in another order, or use another parent");
    if (status == COLL_OK && count > 1)
        helper_note_network_use(parent->transport.shim);
    if (status == COLL_OK)
        status =
            job_create_team(all.job_ranks, &(bootstrap){all.own, count, &all, allgather}, team);
    if (status == COLL_OK)
        (*team)->timeout = parent->timeout;
    free(all.job_ranks);
    return status;
}
