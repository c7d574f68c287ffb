#include "runtime/engine.h"

#include "runtime/backoff.h"
#include "runtime/helper.h"
#include "runtime/report.h"
#include "runtime/request.h"

#include <sched.h>

/* Shorter calls start at once even where the helper has a core: handing over would take longer. */
#define WORTH_HANDING_OVER (16 * KIB)
/* The data is in the helper's caches, so it gets this long to finish before a waiter takes over. */
#define HELPER_GRACE 100e-6

static struct {
    pthread_mutex_t lock; /* around the queues, and the runs in them */
    coll_team *busy_teams;
    atomic_int unfinished;
} engine = {.lock = PTHREAD_MUTEX_INITIALIZER};

bool requests_are_active(void)
{
    return atomic_load_explicit(&engine.unfinished, memory_order_relaxed) > 0;
}

bool request_is_done(const coll_request *request)
{
    return atomic_load_explicit(&request->done, memory_order_acquire);
}

/* Returns whether it is over. */
static bool advance(coll_request *request, unsigned spins)
{
    run *active = &request->run;
    if (!request->begun) {
        request->begun = true;
        if ((active->status = request->team->failure))
            return true;
        run_begin(active, request->team, request->entry, request->input, request->output,
                  &request->reduction, request->label, request->mark);
    }
    if (!run_resume(active, spins))
        return false;
    if (request->entry->row)
        report_count(request->entry->row, seconds_now() - request->started_at,
                     request->team->rank == 0);
    return true;
}

/* Any thread may get here, at any time after the start. */
static bool advance_as_its_caller(coll_request *request, unsigned spins)
{
    float_mode own;
    bool adopted = request->rounds && float_mode_adopt(&request->float_mode, &own);
    bool over = advance(request, spins);
    if (adopted)
        float_mode_restore(&own);
    return over;
}

/* Only the lock's holder changes these counts, so it needs no atomic addition. */
static void add_to(atomic_int *count, int change)
{
    atomic_store_explicit(count, atomic_load_explicit(count, memory_order_relaxed) + change,
                          memory_order_release);
}

static bool progress_locked(const coll_request *awaited, unsigned spins)
{
    bool moved = false;
    for (coll_team **link = &engine.busy_teams; *link && (*link)->first;) {
        coll_team *team = *link;
        coll_request *request = team->first;
        if (!advance_as_its_caller(request, request == awaited ? spins : 0)) {
            moved |= request->run.moved;
            link = &team->next_busy;
            continue;
        }
        moved = true;
        if (!(team->first = request->next))
            *link = team->next_busy;
        if (request->epilogue)
            request->epilogue(team, request->context);
        /* Each of these hands something back to its caller: the team, the request, the job. */
        add_to(&team->queued, -1);
        if (request->epilogue)
            request_destroy(request);
        else
            atomic_store_explicit(&request->done, true, memory_order_release);
        add_to(&engine.unfinished, -1);
    }
    return moved;
}

static bool progress(const coll_request *awaited, unsigned spins)
{
    pthread_mutex_lock(&engine.lock);
    bool moved = progress_locked(awaited, spins);
    pthread_mutex_unlock(&engine.lock);
    return moved;
}

bool requests_progress(void)
{
    return progress(NULL, 0);
}

bool requests_try_progress(void)
{
    if (pthread_mutex_trylock(&engine.lock) != 0)
        return false;
    bool moved = progress_locked(NULL, 0);
    pthread_mutex_unlock(&engine.lock);
    return moved;
}

static void enqueue(coll_request *request)
{
    coll_team *team = request->team;
    request->next = NULL;
    pthread_mutex_lock(&engine.lock);
    if (team->first) {
        team->last->next = request;
    } else {
        team->first = request;
        team->next_busy = engine.busy_teams;
        engine.busy_teams = team;
    }
    team->last = request;
    add_to(&team->queued, 1);
    add_to(&engine.unfinished, 1);
    pthread_mutex_unlock(&engine.lock);
    if (!the_job.shim->calls_host)
        helper_rouse();
}

static bool is_left_to_helper(const coll_request *request)
{
    return request->entry->key.bytes >= WORTH_HANDING_OVER && helper_has_core();
}

void engine_start(coll_request *request, call_mark mark)
{
    request->mark = mark;
    request->active = true;
    request->begun = false;
    if (request->rounds)
        request->float_mode = float_mode_now();
    if (request->entry->row)
        request->started_at = seconds_now();
    bool first = atomic_load_explicit(&request->team->queued, memory_order_acquire) == 0;
    bool done = first && !is_left_to_helper(request) && !request->epilogue && advance(request, 0);
    atomic_store_explicit(&request->done, done, memory_order_relaxed);
    if (!done)
        enqueue(request);
}

/* Until the request is done or, without one, until the count is 0. */
static void attend(const coll_request *request, const atomic_int *count)
{
    backoff wait = {0};
    atomic_store_explicit(&the_job.attended, true, memory_order_relaxed);
    for (unsigned spins = backoff_spins();; spins = 0) {
        bool moved = progress(request, spins);
        if (request ? request_is_done(request)
                    : atomic_load_explicit(count, memory_order_acquire) == 0)
            break;
        if (moved)
            wait = (backoff){0};
        else
            backoff_pause(&wait);
    }
    atomic_store_explicit(&the_job.attended, false, memory_order_relaxed);
}

void engine_finish(coll_request *request)
{
    if (!request_is_done(request) && is_left_to_helper(request))
        for (double until = seconds_now() + HELPER_GRACE;
             !request_is_done(request) && seconds_now() < until;)
            sched_yield();
    if (!request_is_done(request))
        attend(request, NULL);
}

void engine_drain(coll_team *team)
{
    attend(NULL, &team->queued);
}

void engine_drain_all(void)
{
    attend(NULL, &engine.unfinished);
}

void engine_abandon_all(void)
{
    char first_failure[MESSAGE_BYTES];
    memcpy(first_failure, coll_error_message(), sizeof first_failure);
    pthread_mutex_lock(&engine.lock);
    for (coll_team *team = engine.busy_teams; team; team = team->next_busy)
        team_end(team, COLL_ERROR_STATE, "the job has ended");
    progress_locked(NULL, 0);
    pthread_mutex_unlock(&engine.lock);
    explain_failure("%s", first_failure);
}
