#include "runtime/progress/host_polls.h"

/* A loop of short calls spends one part in so many on polls that find nothing. */
enum { IDLE_POLLS_A_PAUSE = 48, LEAST_PAUSE_MICROSECONDS = 2, DEFERRAL_MICROSECONDS = 10000 };
/* Peers may keep the MPI library busy for ever. */
enum { MOST_POLLS = 256, MOST_DOUBTS = 8 };

deadline next_host_poll;
static host_poller *poll_host;
static void (*other_work)(void);
static _Atomic ticks idle_poll;

void host_polls_start(host_poller *poll, void (*besides)(void))
{
    poll_host = poll;
    other_work = besides;
    idle_poll = ticks_in_microseconds(1);
}

/* No MPI call says whether it has found work, but one that has takes longer than the quickest. */
void host_catch_up(void)
{
    other_work();
    ticks idle = atomic_load_explicit(&idle_poll, memory_order_relaxed), now = ticks_now(),
          quickest = UINT64_MAX;
    int polls = 0;
    /* A message can be taken in so quickly that its poll looks idle, so a burst needs more proof of
     * its end. */
    for (int busy = 0, idle_in_a_row = 0;
         poll_host && idle_in_a_row <= fewer(busy, MOST_DOUBTS) && polls < MOST_POLLS; polls++) {
        ticks before = now;
        poll_host(false);
        now = ticks_now();
        quickest = smaller(quickest, now - before);
        bool was_busy = now - before > idle + idle / 2 + 1;
        busy += was_busy;
        idle_in_a_row = was_busy ? 0 : idle_in_a_row + 1;
    }
    /* An idle poll gets slower as the library makes connections, so the estimate may rise too. */
    if (polls)
        idle = polls == MOST_POLLS ? quickest : smaller(quickest, idle + idle / 32 + 1);
    atomic_store_explicit(&idle_poll, idle, memory_order_relaxed);
    deadline_set(
        &next_host_poll, now,
        larger(IDLE_POLLS_A_PAUSE * idle, ticks_in_microseconds(LEAST_PAUSE_MICROSECONDS)));
}

void host_polls_defer(void)
{
    deadline_set(&next_host_poll, ticks_now(), ticks_in_microseconds(DEFERRAL_MICROSECONDS));
}
