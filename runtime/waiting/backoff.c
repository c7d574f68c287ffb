#include "runtime/waiting/backoff.h"

#include "runtime/progress/messages.h"
#include "runtime/progress/requests.h"
#include "runtime/progress/side_sums.h"
#include "runtime/waiting/helper.h"

#include <sched.h>

/* Most waits end in fewer rounds than this, and so never read the clock. */
enum { UNTIMED_ROUNDS = 4 };
/* MESSAGE_ROUNDS take some tens of microseconds over TCP, and a few over RDMA. */
enum { MESSAGE_ROUNDS = 128, MOST_SKIPPED_POLLS = 16 };
/* A wait that does not need the network still lets messages of earlier calls leave this often. */
#define NETWORK_POLL_SECONDS 20e-6
#define SHARED_CORE_NETWORK_POLL_SECONDS 200e-6
/* Before it starts to sleep, a waiting rank yields its core this often. */
#define YIELD_SECONDS 20e-6
#define AWAKE_SECONDS 4e-3
/* A sleep lasts this share of the wait so far, which bounds what oversleeping can cost. */
#define SLEEP_SHARE (1.0 / 32)
#define LONGEST_SLEEP 1e-3
/* A yield that takes this long has gone to a process that keeps the core for its whole slice. */
#define LONG_ABSENCE 500e-6
#define LISTENING_SECONDS 20e-6
/* After two threads have waited at once, waits yield in place of spinning for this many pauses. */
enum { PAUSES_WITH_YIELDS = 1024 };

patience backoff_patience;

static backoff_options given;
static wait_mode mode;
static bool always_yields; /* waits yield from their first round on */

void backoff_choose(backoff_options options)
{
    given = options;
    wait_mode usual = given.poll_host ? given.hosts : WAIT_SLEEP;
    if (given.crowded && usual == WAIT_SPIN)
        usual = WAIT_YIELD;
    mode = given.asked == WAIT_AUTOMATIC ? usual : given.asked;
    always_yields = mode == WAIT_YIELD || (mode == WAIT_SLEEP && given.crowded);
    backoff_patience = (patience){always_yields ? 3 : 64, always_yields};
}

/* An MPI library that only spins would answer its peers for a whole time slice, where a rank that
 * yields or sleeps would answer once. So after a long absence this polls for as long as peers keep
 * asking. No MPI call says whether it found work, but one that did takes longer than the quickest.
 */
static void listen_to_host(double now)
{
    double quickest = LISTENING_SECONDS;
    for (double until = now + LISTENING_SECONDS, latest = now + AWAKE_SECONDS;
         now < until && now < latest;) {
        double before = now;
        given.poll_host(false);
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
    bool moved = network_is_in_use && given.network->progress(given.network, NULL);
    double between = always_yields ? SHARED_CORE_NETWORK_POLL_SECONDS : NETWORK_POLL_SECONDS;
    wait->next_network_poll = moved ? 0 : wait->now + between;
    return moved;
}

static bool is_drowsy(const backoff *wait)
{
    return mode == WAIT_SLEEP && wait->now - wait->quiet_since > AWAKE_SECONDS;
}

static void get_drowsy(backoff *wait)
{
    if (is_drowsy(wait)) {
        double sleep = (wait->now - wait->quiet_since) * SLEEP_SHARE;
        futex_sleep(wait->futex, sleep < LONGEST_SLEEP ? sleep : LONGEST_SLEEP);
    } else if (!always_yields && wait->now >= wait->next_yield) {
        wait->next_yield = wait->now + YIELD_SECONDS;
        sched_yield();
    }
}

/* Whether another thread of this rank has been waiting too. It may share the core, and the peers
 * may need it before they can answer this one. */
static bool has_other_waiters(backoff *wait)
{
    /* Threads may lose each other's counts, which only delays the finding. */
    static atomic_size_t pauses, yields_until;
    size_t before = atomic_load_explicit(&pauses, memory_order_relaxed);
    atomic_store_explicit(&pauses, before + 1, memory_order_relaxed);
    if (wait->rounds > 0 && wait->last_pause != before)
        atomic_store_explicit(&yields_until, before + PAUSES_WITH_YIELDS, memory_order_relaxed);
    wait->last_pause = before + 1;
    return before < atomic_load_explicit(&yields_until, memory_order_relaxed);
}

/* Whether this round should poll the host MPI. Such a poll takes time from the awaited rank on a
 * shared core, and delays a wait for messages. So those waits skip most polls in their first
 * rounds. If a peer needs this rank's MPI to progress, the wait soon outlasts these rounds. */
static bool is_host_poll_due(const backoff *wait)
{
    /* Threads may lose each other's counts, which only delays a poll. */
    static atomic_uint skips;
    unsigned sparing_rounds = always_yields           ? UNTIMED_ROUNDS
                              : wait->is_for_messages ? MESSAGE_ROUNDS
                                                      : 0;
    if (wait->rounds >= sparing_rounds)
        return true;
    unsigned skipped = atomic_load_explicit(&skips, memory_order_relaxed) + 1;
    atomic_store_explicit(&skips, skipped, memory_order_relaxed);
    return skipped % MOST_SKIPPED_POLLS == 0;
}

static void take_pause(backoff *wait, bool polls_host)
{
    helper_note_polling();
    bool moved = requests_are_active() && requests_progress();
    moved |= side_sums_are_active() && side_sums_progress();
    moved |= messages_are_active() && messages_progress();
    bool shares_core = always_yields || (given.asked != WAIT_SPIN && has_other_waiters(wait));
    /* What has moved may have ended the wait, so keep the core for another poll. */
    bool yields = shares_core && !moved;
    bool host_yields = polls_host && is_host_poll_due(wait) && given.poll_host(yields);
    if (!yields)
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
    bool was_away = before > 0 && (wait->now - before > LONG_ABSENCE || is_drowsy(wait));
    if (was_away && mode != WAIT_SPIN && given.poll_host && !host_yields && !moved) {
        listen_to_host(wait->now);
        wait->now = seconds_now();
    }
    if (mode == WAIT_SLEEP)
        get_drowsy(wait);
}

void backoff_pause(backoff *wait)
{
    take_pause(wait, given.poll_host != NULL);
}

void backoff_pause_between_polls(backoff *wait)
{
    take_pause(wait, false);
}

void backoff_once(void)
{
    bool host_yields = given.poll_host && given.poll_host(always_yields);
    if (!host_yields && given.asked == WAIT_YIELD)
        sched_yield();
}
