#include "runtime/waiting/helper.h"

#include "runtime/progress/messages.h"
#include "runtime/progress/requests.h"
#include "runtime/progress/side_sums.h"
#include "support/system/float_mode.h"
#include "support/system/futex.h"

#include <math.h>
#include <sched.h>
#include <signal.h>

/* The helper naps for this share of the time since it last found work, which bounds what a nap can
 * delay. */
#define NAP_SHARE 0.2
#define SHORTEST_NAP 100e-6
#define LONGEST_NAP 8e-3
#define ANSWER_SECONDS 40e-6
#define IDLE_SPELL 0.2
/* Even a parked helper polls this often, since UCX does not tell when it has something left to
 * send. */
#define PARKED_NAP 0.1

atomic_bool program_is_polling, program_has_polled;

static struct {
    const job_services *job;
    int core;
    bool is_crowded;
    pthread_mutex_t lock; /* guards starting and stopping */
    pthread_t thread;
    atomic_bool running, stopping, roused, retired;
    atomic_int parked, stop_futex; /* futexes for the long and the short sleeps */
} helper = {.core = -1, .lock = PTHREAD_MUTEX_INITIALIZER};

void helper_prepare(const job_services *job, int core, bool is_crowded)
{
    helper.job = job;
    helper.core = core;
    helper.is_crowded = is_crowded;
    helper.retired = false;
    network_is_in_use = false;
}

bool helper_has_core(void)
{
    return helper.core >= 0;
}

static void move_to_own_core(void)
{
    int core = helper.core;
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(core, &cores);
    if (pthread_setaffinity_np(pthread_self(), sizeof cores, &cores) != 0)
        say("COLL_HELPER_CORES: this process may not use core %d; its helper thread stays with it",
            core);
}

static bool do_work(void)
{
    if (atomic_load_explicit(&program_is_polling, memory_order_relaxed))
        return false;
    helper.job->hooks->answer_peers();
    bool moved = requests_are_active() && requests_progress();
    moved |= side_sums_progress();
    moved |= messages_progress();
    shim *network = helper.job->shim;
    return (network_is_in_use && network->progress(network, NULL)) || moved;
}

/* The peers' next step usually follows this rank's at once, and a nap for each would add up. */
static bool expects_answer(double since_work)
{
    return since_work < ANSWER_SECONDS && requests_are_active() && !helper.is_crowded &&
           !program_is_polling;
}

typedef struct pace {
    double needed, last_work;
    bool has_doubtful_work;
} pace;

/* Polls once, and returns whether there was work that justifies shorter naps. A wake-up takes the
 * core from the program, so work that the program was about to do itself does not. Such "doubtful"
 * work counts only if the program has not polled by the helper's next poll. */
static bool look(pace *own)
{
    bool program_polls =
        !helper_has_core() && (atomic_exchange(&program_has_polled, false) || program_is_polling);
    bool worked = do_work(), counts = !program_polls && (worked || own->has_doubtful_work);
    own->has_doubtful_work = worked && program_polls && !own->has_doubtful_work;
    double now = seconds_now();
    if (worked || requests_are_active() || messages_are_active() || side_sums_are_active() ||
        (helper.roused && atomic_exchange(&helper.roused, false)))
        own->needed = now;
    if (counts)
        own->last_work = now;
    return counts;
}

static void rest(pace *own)
{
    double now = seconds_now(), idle = now - own->last_work;
    if (now - own->needed > IDLE_SPELL) {
        futex_sleep(&helper.parked, PARKED_NAP);
        helper.parked = 0;
        own->last_work = seconds_now();
    } else if (helper_has_core()) {
        sched_yield();
    } else if (own->has_doubtful_work) {
        futex_sleep(&helper.stop_futex, SHORTEST_NAP);
    } else if (!expects_answer(idle)) {
        futex_sleep(&helper.stop_futex, fmin(fmax(idle * NAP_SHARE, SHORTEST_NAP), LONGEST_NAP));
    }
}

static void *help(void *unused)
{
    if (helper_has_core())
        move_to_own_core();
    float_mode_reset();
    for (pace own = {seconds_now(), seconds_now()}; !helper.stopping;)
        if (!look(&own))
            rest(&own);
    return unused;
}

bool thread_start(pthread_t *thread, void *(*body)(void *), const char *name)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(thread, NULL, body, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_setname_np(*thread, name);
    return started;
}

static void start(void)
{
    pthread_mutex_lock(&helper.lock);
    static bool complained;
    if (!helper.running)
        helper.running = thread_start(&helper.thread, help, "libcoll");
    if (!helper.running && !complained) {
        say("cannot start the helper thread, so collectives move on only inside libcoll's calls");
        complained = true;
    }
    pthread_mutex_unlock(&helper.lock);
}

void helper_rouse(void)
{
    if (helper.job->shim->bars_helper || helper.retired)
        return;
    if (!atomic_load_explicit(&helper.roused, memory_order_relaxed))
        helper.roused = true;
    if (atomic_load_explicit(&helper.parked, memory_order_relaxed))
        futex_wake(&helper.parked);
    if (!atomic_load_explicit(&helper.running, memory_order_relaxed))
        start();
}

void helper_stop(void)
{
    pthread_mutex_lock(&helper.lock);
    if (helper.running) {
        helper.stopping = true;
        futex_wake(&helper.parked);
        futex_wake(&helper.stop_futex);
        pthread_join(helper.thread, NULL);
    }
    helper.running = helper.stopping = false;
    pthread_mutex_unlock(&helper.lock);
}

void helper_retire(void)
{
    helper.retired = true;
    helper_stop();
}
