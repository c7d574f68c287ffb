#include "runtime/callbacks.h"

#include "runtime/point_to_point.h"
#include "runtime/waiting/waiting.h"
#include "support/system/futex.h"

#include <math.h>
#include <stdlib.h>
#include <sys/prctl.h>

/* The peers' next step often follows this rank's at once, so the thread keeps polling for this long
 * before it naps. */
#define AWAKE_SECONDS 15e-6
/* A nap lasts a share of the time since anything moved, which bounds what it can delay. */
#define NAP_SHARE 0.2
#define SHORTEST_NAP 20e-6
#define LONGEST_NAP 2e-3

typedef struct callback {
    struct callback *next;
    coll_request *request;
    coll_end_function *function;
    void *context;
} callback;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t added;
    callback *first, **end;
    pthread_t thread;
    bool running, stopping;
    atomic_int nap_futex;
} callbacks = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .end = &callbacks.first};

static _Thread_local bool is_callback_thread;

bool callbacks_run_on_this_thread(void)
{
    return is_callback_thread;
}

static bool has_ended(const coll_request *request)
{
    return request->transfer ? message_is_done(&request->transfer->message)
                             : request_is_done(request);
}

/* Returns the oldest callback whose request has ended, or NULL. */
static callback *take_due(void)
{
    pthread_mutex_lock(&callbacks.lock);
    callback **link = &callbacks.first, *due;
    while ((due = *link) && !has_ended(due->request))
        link = &due->next;
    if (due && !(*link = due->next))
        callbacks.end = link;
    pthread_mutex_unlock(&callbacks.lock);
    return due;
}

/* Runs the callbacks whose requests have ended. Returns whether there were any. */
static bool run_due(void)
{
    bool ran = false;
    for (callback *due; (due = take_due()); ran = true) {
        due->request->team->waiters.now -= !due->request->transfer;
        due->function(coll_wait(&due->request), due->context);
        free(due);
    }
    return ran;
}

/* Blocks while no callback is pending. Returns false if the thread is to stop. */
static bool await_work(double *last_movement)
{
    pthread_mutex_lock(&callbacks.lock);
    while (!callbacks.first && !callbacks.stopping) {
        pthread_cond_wait(&callbacks.added, &callbacks.lock);
        *last_movement = seconds_now();
    }
    bool goes_on = !callbacks.stopping;
    pthread_mutex_unlock(&callbacks.lock);
    return goes_on;
}

static void *serve(void *unused)
{
    is_callback_thread = true;
    prctl(PR_SET_TIMERSLACK, 5000UL); /* nanoseconds; the usual 50 us would triple a short nap */
    for (double last_movement = seconds_now(); await_work(&last_movement);) {
        helper_note_polling();
        bool moved = requests_are_active() && engine_progress(NULL, 0);
        moved |= messages_progress();
        moved |= run_due();
        double now = seconds_now(), idle = now - last_movement;
        if (moved)
            last_movement = now;
        else if (idle > AWAKE_SECONDS)
            futex_sleep(&callbacks.nap_futex,
                        fmin(fmax(idle * NAP_SHARE, SHORTEST_NAP), LONGEST_NAP));
    }
    return unused;
}

/* Queues a callback, and returns false if the thread cannot start. From now on the team's timeout
 * runs, as if a thread were blocked on the request. */
static bool add(callback *added)
{
    pthread_mutex_lock(&callbacks.lock);
    if (!callbacks.running)
        callbacks.running = thread_start(&callbacks.thread, serve, "libcoll ends");
    bool is_added = callbacks.running;
    if (is_added) {
        if (added->request->transfer)
            added->request->transfer->message.is_awaited = true;
        else
            blocked_threads_add(&added->request->team->waiters);
        *callbacks.end = added;
        callbacks.end = &added->next;
    }
    pthread_mutex_unlock(&callbacks.lock);
    pthread_cond_signal(&callbacks.added);
    if (callbacks.nap_futex)
        futex_wake(&callbacks.nap_futex);
    return is_added;
}

coll_status coll_request_on_end(coll_request **request, coll_end_function *function, void *context)
{
    if (!request || !function || (*request && (*request)->persistent))
        return fail(COLL_ERROR_ARGUMENT, "coll_request_on_end takes the address of a request that "
                                         "is not persistent, and a function");
    if (!*request || has_ended(*request)) {
        function(coll_wait(request), context);
        return COLL_OK;
    }
    callback *added = malloc(sizeof *added);
    if (!added)
        return fail_for_memory();
    *added = (callback){NULL, *request, function, context};
    if (!add(added)) {
        free(added);
        return fail(COLL_ERROR_SYSTEM, "cannot start the thread for callbacks");
    }
    *request = NULL;
    return COLL_OK;
}

void callbacks_stop_thread(void)
{
    pthread_mutex_lock(&callbacks.lock);
    bool was_running = callbacks.running;
    callbacks.stopping = true;
    pthread_mutex_unlock(&callbacks.lock);
    pthread_cond_signal(&callbacks.added);
    if (was_running)
        pthread_join(callbacks.thread, NULL);
}

void callbacks_run_rest(void)
{
    char own_message[MESSAGE_BYTES];
    memcpy(own_message, coll_error_message(), sizeof own_message);
    run_due();
    callbacks.running = callbacks.stopping = false;
    explain_failure("%s", own_message);
}
