#include "runtime/progress/engine.h"

#include "runtime/progress/spare_requests.h"
#include "runtime/progress/team_failure.h"

/* A team starts no further call while those before it hold this much private memory. */
#define MOST_PRIVATE_BYTES (32 * MIB)

atomic_int unfinished_requests;

static struct {
    pthread_mutex_t lock;         /* around the queues, and the calls in them */
    coll_team *busy_teams, **end; /* in the order in which they became busy */
    _Atomic(shim *) network;      /* set once a request with messages has been queued */
} engine = {.lock = PTHREAD_MUTEX_INITIALIZER, .end = &engine.busy_teams};

/* What one round over the requests has found. */
typedef struct engine_round {
    const coll_request *awaited;
    unsigned spins;
    bool moved, polled;
} engine_round;

void request_destroy(coll_request *request)
{
    if (request->persistent)
        call_log_end(&request->team->history, request->team->user_calls);
    operation_release_types(&request->operation, request->team->size);
    cached_plan_release(request->entry);
    team_release(request->team);
    spare_request_put(request);
}

/* Any thread may get here, at any time after the start. Returns whether the request is over. */
static bool advance(coll_request *request, unsigned spins, bool is_oldest)
{
    float_mode own;
    bool adopted = request->rounds && float_mode_adopt(&request->float_mode, &own);
    bool over = active_call_resume(&request->call, spins, is_oldest);
    if (adopted)
        float_mode_restore(&own);
    return over;
}

/* One poll of the network serves all the requests of a round. */
static bool advance_in_round(coll_request *request, engine_round *round)
{
    bool is_oldest = request == request->team->first;
    bool over = advance(request, request == round->awaited ? round->spins : 0, is_oldest);
    round->moved |= over || request->call.execution.moved;
    if (over || round->polled || !request->call.execution.needs_network)
        return over;
    round->polled = true;
    if (!active_call_poll_network(&request->call))
        return false;
    round->moved = true;
    return advance(request, 0, is_oldest);
}

/* Only the lock's holder changes these counts, so it needs no atomic addition. */
static void add_to(atomic_int *total, int change)
{
    atomic_store_explicit(total, atomic_load_explicit(total, memory_order_relaxed) + change,
                          memory_order_release);
}

/* Each step hands something back to its caller: the team, the request, the job. */
static void hand_back(coll_request *request)
{
    if (request->epilogue)
        request->epilogue(request->team, request->context);
    add_to(&request->team->queued, -1);
    if (request->epilogue)
        request_destroy(request);
    else
        atomic_store_explicit(&request->done, true, memory_order_release);
    add_to(&unfinished_requests, -1);
}

static uint64_t serial_of(const coll_request *request)
{
    return request->call.execution.mark.serial;
}

static bool is_in_window(const coll_request *request)
{
    const coll_team *team = request->team;
    return serial_of(request) - serial_of(team->first) < team->transport.window;
}

static void unlink_team(coll_team **link)
{
    if (!(*link = (*link)->next_busy))
        engine.end = link;
}

/* Returns whether the team is still busy. If not, it is off the list, and may be gone. */
static bool advance_team(coll_team **link, engine_round *round)
{
    coll_team *team = *link;
    size_t private_bytes = 0;
    for (coll_request *before = NULL, *request = team->first, *next;
         request && private_bytes < MOST_PRIVATE_BYTES && is_in_window(request); request = next) {
        next = request->next;
        if (!advance_in_round(request, round)) {
            private_bytes += request->entry->program.plan->private_bytes;
            before = request;
            continue;
        }
        *(before ? &before->next : &team->first) = next;
        if (!next)
            team->last = before;
        if (!before)
            team_note_finished(team, next ? serial_of(next) - 1 : serial_of(request));
        bool is_idle = !team->first;
        if (is_idle)
            unlink_team(link);
        hand_back(request);
        if (is_idle)
            return false;
    }
    return true;
}

bool requests_flush(void)
{
    shim *network = atomic_load_explicit(&engine.network, memory_order_acquire);
    bool holds = network && shim_holds_messages(network);
    if (holds)
        network->flush(network);
    return holds;
}

/* What several requests send to one peer in a round leaves together, at its end. */
static bool progress_locked(const coll_request *awaited, unsigned spins)
{
    shim *network = atomic_load_explicit(&engine.network, memory_order_relaxed);
    if (network)
        shim_allow_holding(network,
                           atomic_load_explicit(&unfinished_requests, memory_order_relaxed) > 1);
    engine_round round = {awaited, spins};
    for (coll_team **link = &engine.busy_teams; *link;)
        if (advance_team(link, &round))
            link = &(*link)->next_busy;
    if (!network)
        return round.moved;
    shim_allow_holding(network, false);
    return requests_flush() || round.moved;
}

bool engine_progress(const coll_request *awaited, unsigned spins)
{
    pthread_mutex_lock(&engine.lock);
    bool moved = progress_locked(awaited, spins);
    pthread_mutex_unlock(&engine.lock);
    return moved;
}

bool request_is_done(const coll_request *request)
{
    return atomic_load_explicit(&request->done, memory_order_acquire);
}

bool requests_progress(void)
{
    return engine_progress(NULL, 0);
}

bool requests_try_progress(void)
{
    if (pthread_mutex_trylock(&engine.lock) != 0)
        return false;
    bool moved = progress_locked(NULL, 0);
    pthread_mutex_unlock(&engine.lock);
    return moved;
}

/* By the thread that has started it. */
static void enqueue(coll_request *request)
{
    coll_team *team = request->team;
    request->next = NULL;
    atomic_store_explicit(&request->done, false, memory_order_relaxed);
    if (request->rounds)
        request->float_mode = float_mode_now();
    if (request->entry->program.sends_messages)
        atomic_store_explicit(&engine.network, team->transport.shim, memory_order_release);
    if (team->first) {
        team->last->next = request;
    } else {
        team->first = request;
        team->next_busy = NULL;
        *engine.end = team;
        engine.end = &team->next_busy;
    }
    team->last = request;
    add_to(&team->queued, 1);
    add_to(&unfinished_requests, 1);
}

static ALWAYS_INLINE execution_order order_of(coll_request *request, call_mark mark)
{
    return (execution_order){&request->team->transport, &request->entry->program,
                             &request->operation, mark};
}

static ALWAYS_INLINE bool end_at_once(coll_request *request, bool is_oldest)
{
    if (is_oldest && serial_of(request))
        team_note_finished(request->team, serial_of(request));
    atomic_store_explicit(&request->done, true, memory_order_relaxed);
    return true;
}

/* Those with much private memory start in their turn, which bounds the sum. */
static bool may_start_beside(const coll_request *request, call_mark mark)
{
    const coll_team *team = request->team;
    return !team->first || (request->entry->program.plan->private_bytes < MIB / 2 &&
                            mark.serial - serial_of(team->first) < team->transport.window);
}

/* Its short messages are held while other requests are unfinished, since more are likely to follow.
 * It stays unfinished itself until they have left, so some thread's next round sends them. */
static NEVER_INLINE bool start_beside_others(coll_request *request, call_mark mark, bool leaves_it)
{
    coll_team *team = request->team;
    execution_order order = order_of(request, mark);
    bool done = false, holds = request->entry->program.sends_messages;
    pthread_mutex_lock(&engine.lock);
    if (leaves_it || team->failure || !may_start_beside(request, mark)) {
        execution_begin(&request->call.execution, &order);
    } else {
        if (holds)
            shim_allow_holding(team->transport.shim, requests_are_active());
        done = execution_start(&request->call.execution, &order, (patience){0});
        if (holds)
            shim_allow_holding(team->transport.shim, false);
    }
    if (done)
        end_at_once(request, !team->first);
    else
        enqueue(request);
    pthread_mutex_unlock(&engine.lock);
    return done;
}

bool engine_start(coll_request *request, call_label label, call_mark mark, bool leaves_it)
{
    coll_team *team = request->team;
    request->active = true;
    active_call_prepare(&request->call, team, label);
    bool alone = atomic_load_explicit(&team->queued, memory_order_acquire) == 0;
    leaves_it |= request->epilogue != NULL;
    /* A call without data has no serial, and no steps that could get in another's way. */
    if (team->failure ||
        (mark.serial && (!alone || leaves_it ||
                         (request->entry->program.sends_messages && requests_are_active()))))
        return start_beside_others(request, mark, leaves_it);

    execution_order order = order_of(request, mark);
    if (execution_start(&request->call.execution, &order, (patience){0}))
        return end_at_once(request, alone);
    pthread_mutex_lock(&engine.lock);
    enqueue(request);
    pthread_mutex_unlock(&engine.lock);
    return false;
}

void engine_abandon_all(void)
{
    char first_failure[MESSAGE_BYTES];
    memcpy(first_failure, coll_error_message(), sizeof first_failure);
    pthread_mutex_lock(&engine.lock);
    for (coll_team *team = engine.busy_teams; team; team = team->next_busy)
        team_end(team, COLL_ERROR_STATE, "the job has ended");
    progress_locked(NULL, 0);
    engine.network = NULL;
    pthread_mutex_unlock(&engine.lock);
    explain_failure("%s", first_failure);
}
