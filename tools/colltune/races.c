/* colltune's races. tuning/race.h runs them, on times from batches of made-up calls. */
#include "tools/colltune/colltune.h"
#include "tools/measure/batch.h"
#include "tools/measure/must.h"
#include "tuning/candidates.h"
#include "tuning/race.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLES_A_ROUND = 2, SHORTEST_FINAL = 12, HURRIED_FINAL = 6 };
/* A sample takes the race's time divided by this, unless a single call is longer. */
enum { SAMPLES_IN_TIME = 300 };

typedef struct meeting {
    const course *track;
    double seconds, end;
} meeting;

/* A choice that has run once, with the calls that its batches have. */
typedef struct runner {
    choice choice;
    int calls[MOST_TASKS];
    double lap;
} runner;

static meeting meeting_of(const course *track, double seconds)
{
    return (meeting){track, seconds, communicator_clock(track->tasks->comm) + seconds};
}

static bool has_time(const meeting *self, double share_left)
{
    return communicator_clock(self->track->tasks->comm) < self->end - share_left * self->seconds;
}

static void stop_for_wrong_result(const exercise *task, const choice *culprit)
{
    if (task->comm->rank == 0)
        must(fail(COLL_ERROR_MISMATCH,
                  "%s of %zu bytes by %s gave a wrong result on %s; no table was written",
                  collective_names[task->kind], task->bytes, choice_text(culprit).text,
                  communicator_text(task->comm).text));
    communicator_barrier(task->comm);
}

static runner check_and_warm_up(const meeting *self, choice chosen)
{
    runner ready = {chosen};
    for (int i = 0; i < self->track->count; i++) {
        const exercise *task = &self->track->tasks[i];
        timing probe = batch_probe(task, (batch){chosen});
        if (probe.wrong)
            stop_for_wrong_result(task, &chosen);
        ready.calls[i] = batch_calls_within(
            task, probe.lap, fmin(self->seconds / SAMPLES_IN_TIME / self->track->count, 5e-3));
        ready.lap += probe.lap;
    }
    return ready;
}

/* Times one batch of each task, and returns their geometric mean. Ranks meet between the batches,
 * so no time can move out of them. */
static race_sample take_sample(const meeting *self, const runner *one)
{
    double product = 1;
    for (int i = 0; i < self->track->count; i++)
        product *= batch_run(&self->track->tasks[i], &(batch){one->choice, .calls = one->calls[i]})
                       .slowest;
    float seconds = (float)pow(product, 1.0 / self->track->count);
    return (race_sample){seconds, seconds};
}

/* Races the list's choices. The first is the "holder", which the best challenger, the "finalist",
 * must beat. The outcome's pick is the finalist if that has won, and its gain is the finalist's in
 * any case. Challengers for which there is no time are left out. */
static outcome run_race(const meeting *self, const candidates *list, double share_left)
{
    runner runners[MOST_CANDIDATES];
    race held = {needed(calloc((size_t)list->count, sizeof(entrant))), 0, SHORTEST_FINAL,
                 MOST_RACE_SAMPLES};
    for (const choice *one = list->choices; one < list->choices + list->count; one++)
        if ((held.count < 2 || has_time(self, share_left)) &&
            (!held.count || !batch_refusal(self->track->tasks, one)))
            runners[held.count++] = check_and_warm_up(self, *one);
    held.finalist = held.count == 2;
    for (int round = 0; held.count > 1 && !held.is_over; round++) {
        for (int turn = 0; turn < SAMPLES_A_ROUND * held.count; turn++) {
            int index = (turn + round) % held.count;
            if (!held.entrants[index].is_out)
                race_record(&held, index, take_sample(self, &runners[index]));
        }
        if (!has_time(self, 0))
            held.shortest_final = held.longest_final = HURRIED_FINAL;
        race_review(&held);
    }
    free(held.entrants);
    outcome result = {self->track->tasks->bytes,
                      .gain = held.finalist ? held.holder_seconds / held.finalist_seconds : 1,
                      .lap = held.count ? runners->lap : 0};
    if (held.is_won)
        result.pick = runners[held.finalist].choice;
    return result;
}

/* Replaces the list by the faster of its holder and its best challenger. */
static void keep_winner(const meeting *self, candidates *list, double share_left)
{
    outcome result = run_race(self, list, share_left);
    *list = (candidates){{choice_is_made(&result.pick) ? result.pick : list->choices[0]}, 1};
}

/* A rule must beat what would run without it, in samples of its own. */
static outcome race_against_usual(const tuner *tuning, const meeting *self, choice best)
{
    candidates pair = {{exercise_decide(self->track->tasks, &tuning->fitted).choice}, 1};
    workload work = exercise_workload(self->track->tasks);
    if (!choices_work_alike(pair.choices, &best, &work))
        candidates_add(&pair, &best);
    return run_race(self, &pair, 0);
}

/* Lists those of the choices that are made and can run. The first of them will be the holder. */
static candidates list_of(const course *track, const choice *choices, size_t count)
{
    candidates list = {0};
    for (const choice *one = choices; one < choices + count; one++)
        if (choice_is_made(one) && !batch_refusal(track->tasks, one))
            candidates_add(&list, one);
    return list;
}

outcome race_all(const tuner *tuning, const course *track, const outcome *neighbour, double seconds)
{
    meeting self = meeting_of(track, seconds);
    workload work = exercise_workload(track->tasks);
    choice seeds[] = {neighbour->pick,
                      exercise_decide(track->tasks, &tuning->fitted).choice,
                      exercise_decide(track->tasks, &tuning->builtin).choice,
                      {.host = backend_host() && work.order == ANY_ORDER}};
    candidates list = list_of(track, seeds, LENGTH(seeds));
    /* The likeliest come first, as the time may not suffice for all. */
    candidates_add_likeliest(&list, &tuning->fitted, &work);
    candidates_add_basic(&list, &tuning->fitted, &work);
    keep_winner(&self, &list, 0.7);
    if (!list.choices->host && has_time(&self, 0.3)) {
        candidates_add_variants(&list, &tuning->fitted, &work, list.choices->configuration);
        keep_winner(&self, &list, 0.3);
    }
    return race_against_usual(tuning, &self, *list.choices);
}

outcome race_between(const tuner *tuning, const course *track, const outcome *below,
                     const outcome *above, double seconds)
{
    meeting self = meeting_of(track, seconds);
    choice picks[] = {below->pick, above->pick,
                      exercise_decide(track->tasks, &tuning->fitted).choice};
    candidates list = list_of(track, picks, LENGTH(picks));
    keep_winner(&self, &list, 0);
    return race_against_usual(tuning, &self, *list.choices);
}

double race_pair(const course *track, choice first, choice second, double seconds)
{
    meeting self = meeting_of(track, seconds);
    return choices_equal(&first, &second)
               ? 1
               : run_race(&self, &(candidates){{first, second}, 2}, 0).gain;
}
