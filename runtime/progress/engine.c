#include "runtime/progress/engine.h"

#include "runtime/progress/spare_requests.h"
#include "runtime/state/team_failure.h"

/* A team starts no further call while those before it hold this much private memory. */
#define MOST_PRIVATE_BYTES (32 * MIB)

atomic_int unfinished_requests;

/* A team whose requests have taken no step for this long is "quiet". Other teams with unfinished
 * requests are "lively". */
enum { QUIET_MICROSECONDS = 50 };
/* After polling the quiet teams, the engine leaves them alone for this many times as long as that
 * took, unless it was very quick. */
enum { PAUSES_A_QUIET_LOOK = 24 };
/* Holding a message back saves a send, but delays it until the program's next call. So it pays
 * while that comes within a few microseconds on average. The helper thread limits the delay. */
enum { WORTH_HOLDING_MICROSECONDS = 8, LONGEST_HOLD_MICROSECONDS = 200, HOLDS_AVERAGED = 32 };

typedef struct team_queue {
    coll_team *first, **end;
} team_queue;

static struct {
    pthread_mutex_t lock;     /* guards the queues, and the calls in them */
    team_queue lively, quiet; /* the teams that have unfinished requests */
    atomic_bool has_lively;
    deadline quiet_look;
    _Atomic(shim *) network; /* set once a request with messages has been queued */
    ticks could_hold_since, mean_hold;
} engine = {.lock = PTHREAD_MUTEX_INITIALIZER,
            .lively.end = &engine.lively.first,
            .quiet.end = &engine.quiet.first};

/* The state of one "round", in which the engine visits the queued requests once. */
typedef struct engine_round {
    const coll_request *awaited;
    unsigned spins;
    bool moved, polled;
    ticks now;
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

/* Any thread may run a request's steps, so it adopts the floating-point mode of the thread that
 * started the request. Returns whether the request is over. */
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

/* Completes a request. The order matters: the three stores let other threads use the team, free the
 * request, and end the job. */
static void hand_back(coll_request *request)
{
    if (request->epilogue)
        request->epilogue(request->team, request->context);
    add_to(&request->team->queued_short, -request->is_short);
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

static void unlink_team(coll_team *team)
{
    if ((*team->busy_link = team->next_busy))
        team->next_busy->busy_link = team->busy_link;
    else
        (team->is_quiet ? &engine.quiet : &engine.lively)->end = team->busy_link;
}

static void link_team(coll_team *team, bool is_quiet)
{
    team_queue *queue = is_quiet ? &engine.quiet : &engine.lively;
    team->is_quiet = is_quiet;
    team->next_busy = NULL;
    *(team->busy_link = queue->end) = team;
    queue->end = &team->next_busy;
}

/* Moves a team that has unfinished requests to the lively queue. */
static void make_lively(coll_team *team, ticks now)
{
    team->moved_at = now;
    if (team->is_quiet) {
        unlink_team(team);
        link_team(team, false);
    }
}

/* Returns whether the team is still busy. If not, it is off the list, and may be gone. */
static bool advance_team(coll_team *team, engine_round *round)
{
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
            unlink_team(team);
        hand_back(request);
        if (is_idle)
            return false;
    }
    return true;
}

/* Advances the teams of one queue, and moves each to the queue that it now belongs in. Returns
 * whether any has made progress. */
static bool advance_teams(const team_queue *queue, engine_round *round)
{
    bool any_moved = false;
    for (coll_team *team = queue->first, *next; team; team = next) {
        next = team->next_busy;
        round->moved = false;
        bool is_busy = advance_team(team, round);
        any_moved |= round->moved;
        if (is_busy && round->moved) {
            make_lively(team, round->now);
        } else if (is_busy && !team->is_quiet &&
                   round->now - team->moved_at > ticks_in_microseconds(QUIET_MICROSECONDS)) {
            unlink_team(team);
            link_team(team, true);
        }
    }
    return any_moved;
}

static bool advance_quiet_teams(engine_round *round)
{
    if (!engine.quiet.first || !deadline_is_due(&engine.quiet_look, round->now))
        return false;
    ticks start = ticks_now(), for_free = ticks_in_microseconds(1) / 4;
    bool moved = advance_teams(&engine.quiet, round);
    /* A poll that the scheduler has interrupted must not put the next one off for long. */
    ticks end = ticks_now(), most = ticks_in_microseconds((uint64_t)unfinished_requests + 1),
          spent = smaller(end - start, most);
    deadline_set(&engine.quiet_look, end,
                 moved || spent < for_free ? 0 : PAUSES_A_QUIET_LOOK * (spent - for_free));
    return moved;
}

/* Adds the time for which a message was held, or could have been, to the running mean. */
static void end_hold(ticks now)
{
    if (!engine.could_hold_since)
        return;
    ticks held =
        smaller(now - engine.could_hold_since, ticks_in_microseconds(LONGEST_HOLD_MICROSECONDS));
    engine.mean_hold = (engine.mean_hold * (HOLDS_AVERAGED - 1) + held) / HOLDS_AVERAGED;
    engine.could_hold_since = 0;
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
    engine_round round = {awaited, spins, .now = ticks_now()};
    end_hold(round.now);
    if (awaited && !request_is_done(awaited))
        make_lively(awaited->team, round.now);
    bool moved = advance_teams(&engine.lively, &round);
    moved |= advance_quiet_teams(&round);
    atomic_store_explicit(&engine.has_lively, engine.lively.first != NULL, memory_order_relaxed);
    if (!network)
        return moved;
    shim_allow_holding(network, false);
    return requests_flush() || moved;
}

/* Takes no lock, so that a rank whose requests all wait for others can get on with its own work. */
static bool is_round_due(void)
{
    return atomic_load_explicit(&engine.has_lively, memory_order_relaxed) ||
           deadline_is_due(&engine.quiet_look, ticks_now());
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
    return is_round_due() && engine_progress(NULL, 0);
}

bool requests_try_progress(void)
{
    if (!is_round_due() || pthread_mutex_trylock(&engine.lock) != 0)
        return false;
    bool moved = progress_locked(NULL, 0);
    pthread_mutex_unlock(&engine.lock);
    return moved;
}

static bool is_short(const coll_request *request)
{
    const operation *call = &request->operation;
    int ranks = request->team->size;
    return !request->epilogue &&
           operation_side_bytes(call, false, ranks) <= LONGEST_BUFFERED_BY_HOSTS &&
           operation_side_bytes(call, true, ranks) <= LONGEST_BUFFERED_BY_HOSTS;
}

/* Queues a request. The thread that started it calls this, with the lock held. */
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
        link_team(team, false);
    }
    make_lively(team, ticks_now());
    atomic_store_explicit(&engine.has_lively, true, memory_order_relaxed);
    team->last = request;
    request->is_short = is_short(request);
    add_to(&team->queued_short, request->is_short);
    add_to(&team->queued, 1);
    add_to(&unfinished_requests, 1);
}

static ALWAYS_INLINE bool end_at_once(coll_request *request, bool is_oldest)
{
    if (is_oldest && serial_of(request))
        team_note_finished(request->team, serial_of(request));
    atomic_store_explicit(&request->done, true, memory_order_relaxed);
    return true;
}

/* Whether a request may start at once. One that needs much private memory is left to advance_team,
 * which bounds the team's total. */
static bool may_start_beside(const coll_request *request, call_mark mark)
{
    const coll_team *team = request->team;
    return !team->first || (request->entry->program.plan->private_bytes < MIB / 2 &&
                            mark.serial - serial_of(team->first) < team->transport.window);
}

/* Starts a request under the lock. Its short messages may be held while other requests are
 * unfinished, since more are likely to follow. The request stays unfinished until they have left,
 * so some thread's next round sends them. */
static NEVER_INLINE bool start_beside_others(coll_request *request, call_mark mark, bool leaves_it)
{
    coll_team *team = request->team;
    bool done = false, holds = request->entry->program.sends_messages && requests_are_active();
    pthread_mutex_lock(&engine.lock);
    if (leaves_it || team->failure || !may_start_beside(request, mark)) {
        execution_begin(&request->call.execution);
    } else {
        if (holds) {
            end_hold(ticks_now());
            shim_allow_holding(team->transport.shim,
                               engine.mean_hold <
                                   ticks_in_microseconds(WORTH_HOLDING_MICROSECONDS));
        }
        done = execution_start(&request->call.execution, (patience){0});
        if (holds) {
            shim_allow_holding(team->transport.shim, false);
            engine.could_hold_since = ticks_now();
        }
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
    execution_prepare(&request->call.execution, &team->transport, &request->entry->program,
                      &request->operation, mark);
    bool alone = atomic_load_explicit(&team->queued, memory_order_acquire) == 0;
    leaves_it |= request->epilogue != NULL;
    /* A call without data has no serial, and no steps that could get in another's way. */
    if (team->failure ||
        (mark.serial && (!alone || leaves_it ||
                         (request->entry->program.sends_messages && requests_are_active()))))
        return start_beside_others(request, mark, leaves_it);

    if (execution_start(&request->call.execution, (patience){0}))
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
    while (engine.quiet.first)
        make_lively(engine.quiet.first, ticks_now());
    for (coll_team *team = engine.lively.first; team; team = team->next_busy)
        team_end(team, COLL_ERROR_STATE, "the job has ended");
    progress_locked(NULL, 0);
    engine.network = NULL;
    pthread_mutex_unlock(&engine.lock);
    explain_failure("%s", first_failure);
}
