/* Algorithms alternate in short batches, so that a drifting machine treats them alike. */
#include "tools/collbench/collbench.h"
#include "tools/measure/statistics.h"

#include <math.h>
#include <stdlib.h>

typedef struct tally {
    batch batch;
    int total;       /* the calls to make */
    double *times;   /* the time of each call */
    double *figures; /* the slowest rank's mean in each batch */
    double *hidden;  /* by batch: the share of the time that computing hid */
} tally;

static tally prepare(const options *wanted, const exercise *task, result *row)
{
    tally count = {{row->choice, wanted->form, .warm_ups = wanted->warm_ups,
                    .as_osu = wanted->as_osu, .check = wanted->check,
                    .mark = wanted->likwid ? markers_mark : NULL}};
    timing probe = batch_probe(task, count.batch);
    row->wrong = probe.wrong;
    count.total = wanted->iterations
                      ? wanted->iterations
                      : wanted->batches *
                            batch_calls_within(task, probe.lap, wanted->seconds / wanted->batches);
    count.times = needed(calloc((size_t)count.total + 2 * (size_t)wanted->batches, sizeof(double)));
    count.figures = count.times + count.total;
    count.hidden = count.figures + wanted->batches;
    return count;
}

static void take_turn(const exercise *task, result *row, tally *count, int turn, int turns)
{
    count->batch.calls = (count->total - row->iterations) / (turns - turn);
    count->batch.times = count->times + row->iterations;
    markers_name(row);
    timing pure = batch_run(task, &count->batch);
    count->batch.warm_ups = 0;
    count->figures[turn] = pure.slowest;
    row->iterations += count->batch.calls;
    row->wrong |= pure.wrong;
    if (count->batch.form == BLOCKING)
        return;
    batch busy = {row->choice,
                  count->batch.form,
                  count->batch.calls,
                  .as_osu = count->batch.as_osu,
                  .check = count->batch.check,
                  .compute = pure.slowest};
    timing left = batch_run(task, &busy);
    count->hidden[turn] = fmax(0, 1 - left.slowest / pure.slowest);
    row->wrong |= left.wrong;
}

static void sum_up(const communicator *members, result *row, tally *count, size_t turns)
{
    size_t calls = (size_t)count->total;
    double mine = 0, *figures = row->figures;
    for (size_t i = 0; i < calls; i++)
        mine += count->times[i] / (double)calls;
    figures[LATENCY] = median(count->figures, turns);
    figures[NOISE] = median_noise(count->figures, turns);
    figures[AVERAGE] = mine / members->size;
    communicator_combine(members, &figures[AVERAGE], 1, COLL_SUM);
    figures[MINIMUM] = -communicator_most(members, -mine);
    figures[MAXIMUM] = communicator_most(members, mine);
    communicator_combine(members, count->times, calls, COLL_MAX);
    figures[P50] = percentile(count->times, calls, 50);
    figures[P95] = percentile(count->times, calls, 95);
    figures[P99] = percentile(count->times, calls, 99);
    for (int figure = 0; figure < OVERLAP; figure++)
        figures[figure] *= 1e6;
    figures[OVERLAP] = 100 * median(count->hidden, turns);
}

void measure_rows(const options *wanted, const exercise *task, result *rows, int count)
{
    tally *tallies = needed(calloc((size_t)count, sizeof *tallies));
    for (int i = 0; i < count; i++)
        if (!rows[i].refusal)
            tallies[i] = prepare(wanted, task, &rows[i]);
    for (int turn = 0; turn < wanted->batches; turn++) {
        for (int place = 0; place < count; place++) {
            int i = turn % 2 ? count - 1 - place : place;
            if (tallies[i].times)
                take_turn(task, &rows[i], &tallies[i], turn, wanted->batches);
        }
    }
    for (int i = 0; i < count; i++) {
        if (tallies[i].times)
            sum_up(task->comm, &rows[i], &tallies[i], (size_t)wanted->batches);
        free(tallies[i].times);
    }
    free(tallies);
}
