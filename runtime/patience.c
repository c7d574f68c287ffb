#include "runtime/patience.h"

#include "runtime/request.h"
#include "runtime/state.h"

#include <sched.h>

/* Waits shorter than this are left undisturbed; after it, the host gets a turn this often. */
#define CHORE_SECONDS 20e-6
#define CROWDED_CHORE_SECONDS 200e-6
/* A host that takes this long has found work, and wants another turn soon. */
#define BUSY_HOST_SECONDS 20e-6
#define AWAKE_SECONDS 4e-3
/* A sleep lasts this share of the wait so far, which bounds what oversleeping can cost. */
#define SLEEP_SHARE (1.0 / 32)
#define LONGEST_SLEEP 1e-3

/* Returns whether there was work. */
static bool do_chores(const patience *wait, double now)
{
    bool worked = the_job.used_network && the_job.shim->progress(the_job.shim, NULL);
    if (the_job.host.progress) {
        the_job.host.progress();
        /* After a sleep the caches are cold, and on a crowded node the host may have yielded. */
        bool slept = now - wait->quiet_since > AWAKE_SECONDS;
        worked |= seconds_now() - now > BUSY_HOST_SECONDS * (slept ? 4 : 1) && !the_job.crowded;
    }
    return worked;
}

double patience_pause(patience *wait)
{
    bool moved = requests_are_active() && requests_progress();
    if (the_job.crowded)
        sched_yield();
    else
        spin_once();
    if (++wait->rounds % 4 && wait->next_chores - wait->quiet_since < AWAKE_SECONDS && !moved)
        return wait->next_chores - wait->since;

    double now = seconds_now(), between = the_job.crowded ? CROWDED_CHORE_SECONDS : CHORE_SECONDS;
    if (wait->since == 0) {
        wait->since = wait->quiet_since = now;
        wait->next_chores = now + between;
    }
    if (now >= wait->next_chores) {
        moved |= do_chores(wait, now);
        wait->next_chores = now + (moved ? 0 : between);
        /* Something that we do not know of may want this core, perhaps the very rank that is
         * awaited. */
        if (!the_job.crowded)
            sched_yield();
    }
    if (moved)
        wait->quiet_since = now;
    double sleep = (now - wait->quiet_since) * SLEEP_SHARE;
    if (now - wait->quiet_since > AWAKE_SECONDS)
        bell_sleep(wait->bell, sleep < LONGEST_SLEEP ? sleep : LONGEST_SLEEP);
    return now - wait->since;
}
