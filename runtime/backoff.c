#include "runtime/backoff.h"

#include "runtime/request.h"

#include <sched.h>

/* Most waits are shorter than this, and are spared reading the clock. */
enum { UNTIMED_ROUNDS = 4 };
/* A wait that does not need the network still lets messages of earlier calls leave this often. */
#define NETWORK_POLL_SECONDS 20e-6
#define SHARED_CORE_NETWORK_POLL_SECONDS 200e-6
/* A rank that will sleep first offers its core this often, to whatever else may want it. */
#define YIELD_SECONDS 20e-6
#define AWAKE_SECONDS 4e-3
/* A sleep lasts this share of the wait so far, which bounds what oversleeping can cost. */
#define SLEEP_SHARE (1.0 / 32)
#define LONGEST_SLEEP 1e-3
/* A yield that takes this long has gone to a process that keeps the core for its whole slice. */
#define LONG_ABSENCE 500e-6
#define LISTENING_SECONDS 20e-6

void backoff_choose(bool crowded)
{
    wait_mode usual = the_job.host.progress ? the_job.host.wait : WAIT_SLEEP;
    if (crowded && usual == WAIT_SPIN)
        usual = WAIT_YIELD;
    the_job.wait = the_job.settings.wait == WAIT_AUTOMATIC ? usual : the_job.settings.wait;
    the_job.shares_core = the_job.wait == WAIT_YIELD || (the_job.wait == WAIT_SLEEP && crowded);
}

/* An MPI library that only spins would answer its peers for a whole time slice, where a rank that
 * yields would answer once. So after a long absence this polls for as long as peers keep asking.
 * No MPI call says whether it found work, but one that did takes longer than the quickest. */
static void listen_to_host(double now)
{
    double quickest = LISTENING_SECONDS;
    for (double until = now + LISTENING_SECONDS, latest = now + AWAKE_SECONDS;
         now < until && now < latest;) {
        double before = now;
        the_job.host.progress(false);
        now = seconds_now();
        if (now - before < quickest)
            quickest = now - before;
        else if (now - before > 3 * quickest)
            until = now + LISTENING_SECONDS;
    }
}

static bool poll_network(backoff *wait)
{
    if (wait->now < wait->next_network_poll)
        return false;
    bool moved = the_job.used_network && the_job.shim->progress(the_job.shim, NULL);
    double between = the_job.shares_core ? SHARED_CORE_NETWORK_POLL_SECONDS : NETWORK_POLL_SECONDS;
    wait->next_network_poll = moved ? 0 : wait->now + between;
    return moved;
}

static void get_drowsy(backoff *wait)
{
    double quiet = wait->now - wait->quiet_since;
    if (quiet > AWAKE_SECONDS) {
        double sleep = quiet * SLEEP_SHARE;
        bell_sleep(wait->bell, sleep < LONGEST_SLEEP ? sleep : LONGEST_SLEEP);
    } else if (!the_job.shares_core && wait->now >= wait->next_yield) {
        wait->next_yield = wait->now + YIELD_SECONDS;
        sched_yield();
    }
}

void backoff_pause(backoff *wait)
{
    bool moved = requests_are_active() && requests_progress();
    bool host_yields = the_job.host.progress && the_job.host.progress(the_job.shares_core);
    if (!the_job.shares_core)
        spin_once();
    else if (!host_yields)
        sched_yield();
    if (++wait->rounds < UNTIMED_ROUNDS && !moved)
        return;

    double before = wait->now;
    wait->now = seconds_now();
    if (before == 0) {
        wait->quiet_since = wait->now;
        wait->next_yield = wait->next_network_poll = wait->now + NETWORK_POLL_SECONDS;
    }
    if (poll_network(wait) || moved)
        wait->quiet_since = wait->now;
    if (the_job.wait == WAIT_SLEEP) {
        get_drowsy(wait);
    } else if (the_job.wait == WAIT_YIELD && the_job.host.progress && !host_yields && before > 0 &&
               wait->now - before > LONG_ABSENCE) {
        listen_to_host(wait->now);
        wait->now = seconds_now();
    }
}

void backoff_once(void)
{
    if (the_job.host.progress)
        the_job.host.progress(the_job.shares_core);
}
