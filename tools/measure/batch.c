#include "tools/measure/batch.h"

#include <math.h>

/* Each root has a plan of its own, and all must fit the plan cache. */
enum { MOST_ROOTS = 4, MOST_CALLS = 20000 };
/* From this size on, making a plan costs nothing beside running it. */
#define LONG_CALL (256 * KIB)
/* From this size on ranks meet before each call, or one would be timed waiting for another to fill
 * its input. */
#define SLOW_TO_FILL (4 * KIB)

static int roots_of(const exercise *task)
{
    return collective_has_root(task->kind) ? fewer(task->comm->size, MOST_ROOTS) : 1;
}

static int root_of(const exercise *task, const batch *wanted, int turn)
{
    int roots = roots_of(task);
    bool fixed = roots == 1 || wanted->as_osu || wanted->form == PERSISTENT;
    return fixed ? 0 : turn % roots * (task->comm->size - 1) / (roots - 1);
}

static void prefer(const exercise *task, const choice *wanted)
{
    must(team_prefer(task->comm->team, task->kind, wanted->host ? NULL : wanted));
}

const char *batch_refusal(const exercise *task, const choice *wanted)
{
    prefer(task, wanted);
    if (!wanted->configuration.algorithm)
        return NULL;
    decision made = exercise_decide(task, NULL);
    if (made.source.ground == GROUND_PREFERRED)
        return NULL;
    return made.refusal ? made.refusal : "COLL_DISABLE goes before it";
}

static double time_call(const exercise *task, const batch *wanted, int root, pending *call)
{
    double start = seconds_now(), computed = 0;
    if (wanted->form == PERSISTENT)
        backend_start(call);
    else
        backend_call(task, root, wanted->form, call);
    if (wanted->compute > 0)
        for (double from = seconds_now(); computed < wanted->compute;)
            computed = seconds_now() - from;
    if (wanted->form != BLOCKING)
        backend_wait(call);
    return seconds_now() - start - computed;
}

static double take_turn(const exercise *task, const batch *wanted, int turn, pending *call,
                        bool *wrong)
{
    unsigned salt = (unsigned)turn;
    int root = root_of(task, wanted, turn);
    if (wanted->check) {
        exercise_pose(task, root, salt);
    } else if (!wanted->as_osu) {
        exercise_produce(task, root);
    }
    if (wanted->as_osu || task->bytes >= SLOW_TO_FILL)
        communicator_barrier(task->comm);
    if (wanted->mark)
        wanted->mark(true);
    double seconds = time_call(task, wanted, root, call);
    if (wanted->mark)
        wanted->mark(false);
    if (wanted->check)
        *wrong |= !exercise_is_right(task, root, salt);
    else if (!wanted->as_osu)
        exercise_consume(task, root);
    return seconds;
}

timing batch_run(const exercise *task, const batch *wanted)
{
    prefer(task, &wanted->choice);
    pending call = {.on_host = wanted->choice.host};
    if (wanted->form == PERSISTENT)
        backend_call(task, 0, PERSISTENT, &call);

    bool wrong = false;
    batch warming = *wanted;
    warming.mark = NULL;
    int warm_ups = more(wanted->warm_ups, task->bytes < LONG_CALL ? roots_of(task) : 1);
    for (int turn = 0; turn < warm_ups; turn++)
        take_turn(task, &warming, turn, &call, &wrong);
    communicator_barrier(task->comm);

    double total = 0, start = seconds_now();
    for (int i = 0; i < wanted->calls; i++) {
        double seconds = take_turn(task, wanted, warm_ups + i, &call, &wrong);
        total += seconds;
        if (wanted->times)
            wanted->times[i] = seconds;
    }
    double mine = total / wanted->calls,
           most[] = {mine, (seconds_now() - start) / wanted->calls, wrong};
    if (wanted->form == PERSISTENT)
        backend_release(&call);
    communicator_combine(task->comm, most, LENGTH(most), COLL_MAX);
    return (timing){most[0], mine, most[1], most[2] > 0};
}

timing batch_probe(const exercise *task, batch wanted)
{
    batch brief = {wanted.choice, wanted.form, .calls = 1, .as_osu = wanted.as_osu, .check = true};
    timing checked = batch_run(task, &brief);
    if (task->bytes >= LONG_CALL)
        return checked;
    brief.check = wanted.check;
    brief.calls = batch_calls_within(task, checked.lap, 100e-6);
    timing plain = batch_run(task, &brief);
    plain.wrong |= checked.wrong;
    plain.lap = fmin(plain.lap, checked.lap);
    return plain;
}

int batch_calls_within(const exercise *task, double lap, double seconds)
{
    size_t calls = (size_t)fmax(1, fmin(seconds / lap, MOST_CALLS));
    return (int)round_up(calls, (size_t)roots_of(task));
}
