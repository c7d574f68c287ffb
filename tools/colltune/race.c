/* A race has heats, which thin out the field, and a final. Only the final's own batches count for
 * a rule, as the winner of many noisy heats always looks better than it is. */
#include "tools/colltune/colltune.h"
#include "tools/measure/statistics.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_ROUNDS = 5, SURE_ROUNDS = 11, MOST_ROUNDS = 61 };
/* A candidate that the cost model puts this far behind is not tried. */
#define HOPELESS 4.0
/* Smaller differences, as logarithms, come and go with the placement of buffers. */
#define LEAST_GAIN 0.04
#define TIE 0.03

typedef struct entrant {
    choice choice;
    bool seeded; /* it reaches the final whatever its heats */
    int calls[MOST_TASKS];
    double lap, score;
    double samples[MOST_ROUNDS];
    int sample_count;
} entrant;

typedef struct race {
    const course *track;
    const communicator *comm;
    double start, seconds;
    candidates entered;
    entrant entrants[MOST_CANDIDATES]; /* as entered; the first is the one to beat */
    entrant *field[MOST_CANDIDATES];   /* those still in the race */
    int running;
} race;

static race *race_create(const course *track, double seconds)
{
    race *self = needed(calloc(1, sizeof *self));
    self->track = track;
    self->comm = track->tasks->comm;
    self->start = communicator_clock(self->comm);
    self->seconds = seconds;
    return self;
}

static bool is_before(const race *self, double share)
{
    return communicator_clock(self->comm) < self->start + share * self->seconds;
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

/* Checks its results, and takes a first time. Returns NULL for one that cannot run. */
static entrant *enter(race *self, choice chosen, bool seeded)
{
    if (!choice_is_made(&chosen) || batch_refusal(self->track->tasks, &chosen))
        return NULL;
    int known = self->entered.count, place = candidates_add(&self->entered, &chosen);
    if (place < 0)
        return NULL;
    entrant *runner = &self->entrants[place];
    runner->seeded |= seeded;
    if (place < known)
        return runner;
    runner->choice = chosen;
    runner->score = 1;
    for (int i = 0; i < self->track->count; i++) {
        const exercise *task = &self->track->tasks[i];
        timing probe = batch_probe(task, (batch){chosen});
        if (probe.wrong)
            stop_for_wrong_result(task, &chosen);
        runner->calls[i] = batch_calls_within(task, probe.lap,
                                              fmin(self->seconds / 300 / self->track->count, 5e-3));
        runner->lap += probe.lap;
        runner->score *= pow(probe.slowest, 1.0 / self->track->count);
    }
    return self->field[self->running++] = runner;
}

static double sample(const race *self, entrant *runner)
{
    double product = 1;
    for (int i = 0; i < self->track->count; i++)
        product *=
            batch_run(&self->track->tasks[i], &(batch){runner->choice, .calls = runner->calls[i]})
                .slowest;
    return pow(product, 1.0 / self->track->count);
}

static int by_score(const void *left, const void *right)
{
    const entrant *a = *(entrant *const *)left, *b = *(entrant *const *)right;
    return a->score != b->score ? (a->score > b->score) - (a->score < b->score) : (a > b) - (a < b);
}

static void keep_best(race *self, int count, double lag)
{
    qsort(self->field, (size_t)self->running, sizeof(entrant *), by_score);
    int kept = 0;
    for (int i = 0; i < self->running; i++)
        if (self->field[i]->seeded ||
            (i < count && self->field[i]->score <= lag * self->field[0]->score))
            self->field[kept++] = self->field[i];
    self->running = kept;
}

/* A disturbance only ever adds time, so a score is the better of the last two batches. */
static void run_heats(race *self, double until_share)
{
    keep_best(self, self->running, 8);
    for (int count = self->running; count > LEADERS && is_before(self, until_share);) {
        for (int i = 0; i < self->running; i++) {
            entrant *runner = self->field[i];
            double last = runner->samples[0] > 0 ? runner->samples[0] : runner->score;
            runner->samples[0] = sample(self, runner);
            runner->score = fmin(last, runner->samples[0]);
        }
        count = more(LEADERS, fewer(count, self->running) * 2 / 3);
        keep_best(self, count, 2);
    }
    keep_best(self, LEADERS, 2);
}

typedef struct lead {
    double size, noise; /* logarithms of ratios */
} lead;

static lead lead_over(const entrant *runner, const entrant *other)
{
    double ratios[MOST_ROUNDS];
    size_t count = (size_t)runner->sample_count;
    for (size_t i = 0; i < count; i++)
        ratios[i] = log(other->samples[i] / runner->samples[i]);
    /* Quartiles of a few samples understate the spread. */
    return (lead){median(ratios, count), median_noise(ratios, count) * (1 + 4.0 / (double)count)};
}

static bool is_clear(lead found)
{
    return found.size > fmax(found.noise, LEAST_GAIN);
}

static bool is_settled(const race *self)
{
    for (int i = 1; i < self->running; i++) {
        lead found = lead_over(self->field[0], self->field[i]);
        if (found.noise > TIE / 2 && found.size < 2 * found.noise)
            return false;
    }
    return true;
}

/* Leaves the field in the order of the result. */
static void run_final(race *self)
{
    for (int round = 0; self->running > 1 && round < MOST_ROUNDS; round++) {
        if ((round >= LEAST_ROUNDS && !is_before(self, 1)) ||
            (round >= SURE_ROUNDS && is_settled(self)))
            return;
        for (int place = 0; place < self->running; place++) {
            entrant *runner = self->field[(place + round) % self->running];
            runner->samples[runner->sample_count++] = sample(self, runner);
        }
        for (int i = 0; i < self->running; i++)
            self->field[i]->score = exp(-lead_over(self->field[i], self->entrants).size);
        keep_best(self, self->running, INFINITY);
    }
}

/* A favourite that ties with the winner is taken, which keeps the table short. */
static outcome finish(race *self, const entrant *favourite)
{
    run_final(self);
    const entrant *usual = self->entrants, *winner = NULL;
    outcome result = {self->track->tasks->bytes, .lap = usual->lap};
    for (int i = 0; i < self->running; i++) {
        const entrant *runner = self->field[i];
        if (i < LEADERS)
            result.leaders[i] = runner->choice;
        if (runner != usual && is_clear(lead_over(runner, usual)) &&
            (!winner || (runner == favourite && lead_over(winner, runner).size < TIE)))
            winner = runner;
    }
    if (winner) {
        result.pick = winner->choice;
        result.gain = 1 / winner->score;
    }
    free(self);
    return result;
}

static race *race_against_usual(const tuner *tuning, const course *track, double seconds)
{
    race *self = race_create(track, seconds);
    enter(self, exercise_decide(track->tasks, &tuning->fitted).choice, true);
    enter(self, exercise_decide(track->tasks, &tuning->builtin).choice, true);
    return self;
}

/* The most promising first, as the time may not suffice for all. */
static void enter_basic(race *self, const policy *model, const workload *work, double until_share)
{
    candidates list = {0};
    double costs[MOST_CANDIDATES], best = INFINITY;
    candidates_add_basic(&list, work);
    for (int i = 0; i < list.count; i++) {
        configuration how = configuration_complete(model, list.choices[i].configuration, work);
        costs[i] = configuration_seconds(model, &how, work);
        best = fmin(best, costs[i]);
    }
    /* One node has few enough candidates to race them all. The model cannot know hidden sizes. */
    bool trusted =
        work->resources.layout->nodes.count > 1 && !collective_hides_sizes(work->collective);
    for (int turn = 0; turn < list.count && is_before(self, until_share); turn++) {
        int next = 0;
        for (int i = 1; i < list.count; i++)
            if (costs[i] < costs[next])
                next = i;
        if (trusted && costs[next] > HOPELESS * best)
            return;
        enter(self, list.choices[next], false);
        costs[next] = INFINITY;
    }
}

static void enter_variants(race *self, const workload *work, double until_share)
{
    candidates list = {0};
    for (int i = 0; i < fewer(self->running, LEADERS); i++)
        if (!self->field[i]->choice.host)
            candidates_add_variants(&list, work, self->field[i]->choice.configuration);
    for (int i = 0; i < list.count && is_before(self, until_share); i++)
        enter(self, list.choices[i], false);
}

outcome race_all(const tuner *tuning, const course *track, const outcome *neighbour, double seconds)
{
    race *self = race_against_usual(tuning, track, seconds);
    workload work = exercise_workload(track->tasks);
    const entrant *favourite = enter(self, neighbour->pick, true);
    /* A table should never be slower than the host, so a host that comes near gets every chance. */
    entrant *hosted = backend_host() ? enter(self, (choice){.host = true}, false) : NULL;
    if (hosted && hosted->score < 1.5 * self->entrants->score)
        hosted->seeded = true;
    for (int i = 0; i < LEADERS && is_before(self, 0.15); i++)
        enter(self, neighbour->leaders[i], false);
    enter_basic(self, &tuning->fitted, &work, 0.35);
    run_heats(self, 0.45);
    enter_variants(self, &work, 0.55);
    run_heats(self, 0.7);
    return finish(self, favourite);
}

outcome race_between(const tuner *tuning, const course *track, const outcome *below,
                     const outcome *above, double seconds)
{
    race *self = race_against_usual(tuning, track, seconds);
    enter(self, above->pick, true);
    return finish(self, enter(self, below->pick, true));
}

double race_pair(const course *track, choice first, choice second, double seconds)
{
    if (choices_equal(&first, &second))
        return 1;
    race *self = race_create(track, seconds);
    enter(self, first, true);
    const entrant *rival = enter(self, second, true);
    run_final(self);
    double gain = rival ? 1 / rival->score : 1;
    free(self);
    return gain;
}
