#include "runtime/profile/recording/arrivals.h"

#include "runtime/calls/calls.h"
#include "runtime/diagnosis/team_list.h"
#include "runtime/state/team_failure.h"

/* A team's batches start small and double, so that a short run is soon in the ledger. */
enum { FIRST_BATCH_CALLS = 8, BATCH_CALLS = 128 };
/* A batch with requests stays open for their waits, until KEPT_BATCHES more such batches have been
 * exchanged. */
enum { KEPT_BATCHES = 4 };

typedef struct arrival_batch {
    struct arrival_batch *next, *next_made;
    coll_team *team;
    uint32_t generation, count;
    bool has_requests;
    struct {
        call_note note;
        bool is_root;
    } calls[BATCH_CALLS];
    call_arrivals all[BATCH_CALLS];
} arrival_batch;

/* Batches are reused and never freed while the profile is open, as a receipt may point at one for
 * ever. */
static struct {
    arrival_batch *made, *spare, *kept[KEPT_BATCHES];
    size_t kept_count;
} batches;

static arrival later_arrival(arrival a, arrival b)
{
    return a.time > b.time || (a.time == b.time && a.job_rank < b.job_rank) ? a : b;
}

static void combine(void *out, const void *left, const void *right, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += sizeof(call_arrivals)) {
        call_arrivals a, b;
        memcpy(&a, (const char *)left + at, sizeof a);
        memcpy(&b, (const char *)right + at, sizeof b);
        call_arrivals both = {later_arrival(a.last, b.last), later_arrival(a.root, b.root)};
        memcpy((char *)out + at, &both, sizeof both);
    }
}

static void recycle(arrival_batch *batch)
{
    batch->generation++;
    batch->count = 0;
    batch->has_requests = false;
    batch->next = batches.spare;
    batches.spare = batch;
}

static void enter_in_ledger(arrival_batch *batch, bool is_compared)
{
    for (uint32_t i = 0; i < batch->count; i++) {
        call_note *note = &batch->calls[i].note;
        comparison_settle(&note->boundary,
                          is_compared ? batch->all[i].last.time - note->own.time : 0);
        if (is_compared && note->row)
            lateness_account(note->row, &note->own, &note->blocked, &batch->all[i]);
    }
    recycle(batch);
}

static void conclude(arrival_batch *batch, bool is_compared)
{
    ledger_lock();
    if (is_compared && batch->has_requests) {
        arrival_batch **place = &batches.kept[batches.kept_count++ % KEPT_BATCHES],
                      *oldest = *place;
        *place = batch;
        batch = oldest;
    }
    if (batch)
        enter_in_ledger(batch, is_compared);
    ledger_unlock();
}

static void after_comparison(coll_team *team, void *batch)
{
    conclude(batch, !team->failure);
}

static operation comparison_of(arrival_batch *batch)
{
    static const reduction latest = {combine, .element = sizeof(call_arrivals), .commutative = true,
                                     .exact = true, .op = COLL_MAXLOC};
    for (uint32_t i = 0; i < batch->count; i++) {
        const call_note *note = &batch->calls[i].note;
        batch->all[i] =
            (call_arrivals){note->own, batch->calls[i].is_root ? note->own : (arrival){INT64_MIN}};
    }
    return (operation){ALLREDUCE, .in_place = true, .output = batch->all,
                       .bytes = batch->count * sizeof *batch->all, .reduction = &latest};
}

/* Starts the exchange of a batch. The team's next calls finish it for far less than the helper
 * thread's wake-ups would cost. The helper is needed only if no call may follow, or if the watchdog
 * would take an unfinished exchange for a hang. */
static void compare_behind(coll_team *team, arrival_batch *batch, call_label label)
{
    operation comparison = comparison_of(batch);
    bool needs_helper = label == NO_CALL || team->timeout > 0;
    if (!batch->count ||
        (needs_helper ? operation_detach(team, &comparison, label, after_comparison, batch)
                      : operation_begin(team, &comparison, after_comparison, batch)) != COLL_OK)
        conclude(batch, false);
}

static arrival_batch *take_batch(coll_team *team)
{
    arrival_batch *batch = team->profile.batch;
    team->profile.batch = NULL;
    return batch;
}

static void compare_if_full(coll_team *team)
{
    team_profile *own = &team->profile;
    if (own->batch->count < own->batch_limit)
        return;
    own->batch_limit = (uint32_t)smaller(2 * (size_t)own->batch_limit, BATCH_CALLS);
    compare_behind(team, take_batch(team), OWN_CALL);
}

static arrival_batch *new_batch(void)
{
    ledger_lock();
    arrival_batch *batch = batches.spare;
    if (batch) {
        batches.spare = batch->next;
    } else if ((batch = pages_take(sizeof *batch))) {
        batch->next_made = batches.made;
        batches.made = batch;
    }
    ledger_unlock();
    return batch;
}

bool arrivals_prepare(coll_team *team)
{
    team_profile *own = &team->profile;
    if (!own->batch_limit)
        own->batch_limit = FIRST_BATCH_CALLS;
    if (own->batch)
        compare_if_full(team);
    if (!own->batch && !(own->batch = new_batch()))
        team_break(team, fail_for_memory());
    return own->batch;
}

call_note *arrivals_note(coll_team *team, call_kind kind, bool is_root, nanoseconds now,
                         receipt *noted)
{
    arrival_batch *batch = team->profile.batch;
    *noted = (receipt){noted->row, batch, batch->generation, batch->count++, noted->blocks};
    batch->has_requests |= kind.form != BLOCKING;
    batch->calls[noted->index].is_root = is_root;
    call_note *note = &batch->calls[noted->index].note;
    *note = (call_note){.own = {now, lateness_outside(team, kind, now),
                                team->transport.layout->job_ranks[team->rank]}};
    team->profile.calls++;
    return note;
}

void arrivals_withdraw(coll_team *team)
{
    arrival_batch *batch = team->profile.batch;
    boundary *at = &batch->calls[--batch->count].note.boundary;
    comparison_discount(at);
    comparison_settle(at, 0);
    team->profile.calls--;
}

call_note *arrivals_find(const receipt *noted)
{
    return noted->batch && noted->batch->generation == noted->generation
               ? &noted->batch->calls[noted->index].note
               : NULL;
}

/* The label NO_CALL hides this exchange from the watchdog, since ranks may free a team, or finish,
 * at very different times. */
void arrivals_compare(coll_team *team)
{
    if (team->profile.batch)
        compare_behind(team, take_batch(team), NO_CALL);
}

static void collect_batch(coll_team *team, void *context)
{
    arrival_batch **collected = context, *batch = take_batch(team);
    if (!batch)
        return;
    batch->team = team;
    batch->next = *collected;
    *collected = batch;
}

void arrivals_compare_all(void)
{
    arrival_batch *collected = NULL;
    team_list_visit(collect_batch, &collected);
    for (arrival_batch *batch; (batch = collected);) {
        collected = batch->next;
        compare_behind(batch->team, batch, NO_CALL);
    }
}

void arrivals_settle(void)
{
    ledger_lock();
    for (size_t i = 0; i < KEPT_BATCHES; i++) {
        if (batches.kept[i])
            enter_in_ledger(batches.kept[i], true);
        batches.kept[i] = NULL;
    }
    ledger_unlock();
}

void arrivals_forget_team(coll_team *team)
{
    if (team->profile.batch)
        conclude(take_batch(team), false);
}

static void drop_batch(coll_team *team, void *unused)
{
    (void)unused;
    take_batch(team);
}

void arrivals_close(void)
{
    team_list_visit(drop_batch, NULL);
    for (arrival_batch *batch; (batch = batches.made); pages_give_back(batch, sizeof *batch))
        batches.made = batch->next_made;
    memset(&batches, 0, sizeof batches);
}
