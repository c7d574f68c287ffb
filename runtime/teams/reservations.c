#include "runtime/teams/reservations.h"

#include "runtime/calls/calls.h"
#include "runtime/progress/side_sums.h"
#include "runtime/state/team_failure.h"
#include "runtime/teams/team_numbers.h"
#include "runtime/waiting/waiting.h"
#include "support/system/passing_array.h"

enum { SMALLEST_BATCH = 4, LARGEST_BATCH = 64 };
/* The limit on a batch's addresses, unless those of a single reservation take more. */
#define MOST_BATCH_BYTES (64 * KIB)

typedef struct reservation_batch {
    atomic_int exchanging; /* 1 until `all` is filled */
    bool is_checked;
    int count, next, usable; /* all members have the reservations from `next` to `usable` */
    reservation own[LARGEST_BATCH];
    member_address mine[LARGEST_BATCH];
    member_address all[]; /* `count` for each rank */
} reservation_batch;

member_address reservation_make(job_services *job, int local_ranks, reservation *made)
{
    pool_handle header = NO_HANDLE;
    *made = (reservation){team_number_take(side_sums_are_possible(job->shim) ? job->shim->teams / 2
                                                                             : job->shim->teams)};
    if (made->number != NO_TEAM_NUMBER && local_ranks && job->memory_manager &&
        !(made->node = node_team_create(job->memory_manager, local_ranks, &header))) {
        team_number_return(made->number);
        made->number = NO_TEAM_NUMBER;
    }
    return (member_address){made->number, header};
}

void reservation_cancel(const reservation *unused)
{
    team_number_return(unused->number);
    if (unused->node)
        node_team_close(unused->node, false);
}

/* The host MPI's tags have room for few team numbers, so with that transport a batch has only one
 * reservation. */
static int batch_count(const coll_team *parent)
{
    size_t fitting = MOST_BATCH_BYTES / sizeof(member_address) / (size_t)parent->size;
    size_t wanted = smaller(LARGEST_BATCH, SMALLEST_BATCH + parent->children);
    return parent->job->shim->calls_host ? 1 : (int)larger(1, smaller(wanted, fitting));
}

static size_t batch_bytes(const coll_team *parent, int count)
{
    return sizeof(reservation_batch) +
           (size_t)parent->size * (size_t)count * sizeof(member_address);
}

void reservations_free(coll_team *parent)
{
    reservation_batch *batch = parent->reserved;
    if (!batch)
        return;
    /* The other members of a broken team may have gone on to use these reservations, so their
     * numbers stay taken. */
    for (const reservation *own = batch->own + batch->next; own < batch->own + batch->usable; own++)
        if (!parent->failure)
            reservation_cancel(own);
        else if (own->node)
            node_team_close(own->node, true);
    passing_array_free(batch, batch_bytes(parent, batch->count));
    parent->reserved = NULL;
}

static void end_exchange(coll_team *parent, void *context)
{
    (void)parent;
    atomic_store_explicit(&((reservation_batch *)context)->exchanging, 0, memory_order_release);
}

void reservations_prepare(coll_team *parent)
{
    const reservation_batch *last = parent->reserved;
    if (parent->failure || (last && last->next < last->usable))
        return;
    reservations_free(parent);
    int count = batch_count(parent);
    reservation_batch *batch = passing_array_take(batch_bytes(parent, count));
    if (!batch) {
        team_break(parent, fail_for_memory());
        return;
    }
    atomic_init(&batch->exchanging, 1);
    batch->is_checked = false;
    batch->count = batch->usable = count;
    batch->next = 0;
    int local_ranks = parent->transport.node ? parent->transport.node->count : 0;
    for (int i = 0; i < count; i++)
        batch->mine[i] = reservation_make(parent->job, local_ranks, &batch->own[i]);
    parent->reserved = batch;
    operation exchange = {.collective = ALLGATHER,
                          .input = batch->mine,
                          .output = batch->all,
                          .bytes = (size_t)count * sizeof(member_address)};
    if (operation_begin(parent, &exchange, end_exchange, batch) != COLL_OK)
        batch->exchanging = 0;
}

/* Ends the batch at the first reservation that some member lacks. */
static coll_status check(const coll_team *parent, reservation_batch *batch)
{
    int lacking = NOBODY;
    for (int rank = 0; rank < parent->size; rank++) {
        const member_address *theirs = batch->all + (size_t)rank * (size_t)batch->count;
        for (int i = 0; i < batch->usable; i++) {
            if (theirs[i].number == NO_TEAM_NUMBER) {
                batch->usable = i;
                lacking = rank;
            }
        }
    }
    for (int i = batch->usable; i < batch->count; i++)
        reservation_cancel(&batch->own[i]);
    batch->is_checked = true;
    return batch->usable
               ? COLL_OK
               : fail(COLL_ERROR_MEMORY,
                      "rank %d has no memory, or no number left, for another team", lacking);
}

static coll_status await_next(coll_team *parent)
{
    reservations_prepare(parent);
    reservation_batch *batch = parent->reserved;
    if (batch && atomic_load_explicit(&batch->exchanging, memory_order_acquire))
        wait_for_zero(&batch->exchanging);
    if (!batch || parent->failure)
        return team_failure(parent);
    return batch->is_checked ? COLL_OK : check(parent, batch);
}

bool reservations_have_run_out(coll_team *parent)
{
    return await_next(parent) != COLL_OK && !parent->failure;
}

coll_status reservation_take(coll_team *parent, reservation *taken)
{
    coll_status status = await_next(parent);
    if (status != COLL_OK)
        return status;
    reservation_batch *batch = parent->reserved;
    *taken = batch->own[batch->next];
    taken->addresses = batch->all + batch->next++;
    taken->stride = (size_t)batch->count;
    return COLL_OK;
}
