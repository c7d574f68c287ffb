#include "runtime/waiting/host_polls.h"

/* The pause after a poll lasts as long as IDLE_POLLS_A_PAUSE idle polls, so a loop of short calls
 * spends about 2% of its time on them. */
enum { IDLE_POLLS_A_PAUSE = 48, LEAST_PAUSE_MICROSECONDS = 2, DEFERRAL_MICROSECONDS = 10000 };
/* Limits on one series of polls, since peers may keep the MPI library busy for ever. */
enum { MOST_POLLS = 256, MOST_DOUBTS = 6 };
/* The number of polls at start that give the first estimate of an idle poll's time. */
enum { FIRST_POLLS = 16 };
/* Idle polls differ by about 10 ns, besides a share of their time. */
enum { JITTERS_A_MICROSECOND = 100 };

deadline next_host_poll;
static host_poller *poll_host;
static void (*other_work)(void);
static _Atomic ticks idle_poll;

void host_polls_start(host_poller *poll, void (*besides)(void))
{
    poll_host = poll;
    other_work = besides;
    idle_poll = ticks_in_microseconds(1);
    for (int i = 0; poll && i < FIRST_POLLS; i++) {
        ticks before = ticks_now();
        poll(false);
        idle_poll = smaller(idle_poll, ticks_now() - before);
    }
}

/* No MPI call says whether it has found work, but one that has takes longer than an idle one. */
void host_catch_up(void)
{
    other_work();
    ticks idle = atomic_load_explicit(&idle_poll, memory_order_relaxed), start = ticks_now(),
          now = start,
          longest_idle = idle + idle / 2 + ticks_in_microseconds(1) / JITTERS_A_MICROSECOND,
          took = idle;
    /* A message can be taken in so quickly that its poll looks idle, so a burst needs more proof of
     * its end. */
    for (int polls = 0, busy = 0, idle_in_a_row = 0;
         poll_host && idle_in_a_row <= fewer(busy, MOST_DOUBTS) && polls < MOST_POLLS; polls++) {
        poll_host(false);
        took = ticks_now() - now;
        now += took;
        busy += took > longest_idle;
        idle_in_a_row = took > longest_idle ? 0 : idle_in_a_row + 1;
    }
    /* The estimate is a running median of each series' last poll. A minimum would follow the
     * clock's jitter. */
    idle = took > idle ? idle + idle / 16 + 1 : idle - idle / 16;
    atomic_store_explicit(&idle_poll, idle, memory_order_relaxed);
    /* Time beyond a few idle polls went into the program's own messages, and does not lengthen the
     * pause. */
    ticks cost = smaller(now - start, MOST_DOUBTS * idle);
    deadline_set(
        &next_host_poll, now,
        larger(IDLE_POLLS_A_PAUSE * cost, ticks_in_microseconds(LEAST_PAUSE_MICROSECONDS)));
}

/* Where even an idle poll takes longer than a barrier, a loop of barriers must not pay for one in
 * each. */
void host_catch_up_after_barrier(void)
{
    enum { CHEAP_POLLS_A_MICROSECOND = 12, DEAR_POLLS_A_PAUSE = 8 };
    ticks idle = atomic_load_explicit(&idle_poll, memory_order_relaxed);
    if (idle <= ticks_in_microseconds(1) / CHEAP_POLLS_A_MICROSECOND ||
        ticks_now() - atomic_load_explicit(&next_host_poll.set_at, memory_order_relaxed) >
            DEAR_POLLS_A_PAUSE * idle)
        host_catch_up();
}

void host_polls_defer(void)
{
    deadline_set(&next_host_poll, ticks_now(), ticks_in_microseconds(DEFERRAL_MICROSECONDS));
}
