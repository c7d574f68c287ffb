#include "runtime/measuring/rounds.h"

/* The budget is charged for a trial call with at most this many of the round's shortest laps, plus
 * the time to make connections. A longer call has probably met a pause of the program's. */
enum { MOST_LAPS_CHARGED = 16 };
#define CONNECTING_TIME (2 * MILLISECOND)

static void charge(timed_round *self, nanoseconds time)
{
    if (self->is_trial)
        self->tally.trial_time +=
            earlier(time, MOST_LAPS_CHARGED * self->shortest_lap + CONNECTING_TIME);
}

static void end_lap(timed_round *self, nanoseconds lap)
{
    self->shortest_lap = self->shortest_lap ? earlier(self->shortest_lap, lap) : lap;
    if (self->sample != NOBODY)
        self->tally.samples[self->sample].lap += lap;
    if (!self->has_own_time)
        charge(self, lap);
}

bool round_begin_call(timed_round *self, const search_round *planned, int root, choice_code *chosen)
{
    nanoseconds now = nanoseconds_now();
    if (self->entered) {
        end_lap(self, now - self->entered);
        self->tally.root_changes += root != self->root;
    }
    const search_run *run = &planned->runs[self->run];
    if (self->calls_in_run == run->untimed_calls + (unsigned)run->samples * planned->stride) {
        self->first_sample += run++->samples;
        self->calls_in_run = 0;
        if (++self->run == planned->run_count)
            return false;
    }
    unsigned call = self->calls_in_run++;
    self->sample = call < run->untimed_calls
                       ? NOBODY
                       : self->first_sample + (int)((call - run->untimed_calls) / planned->stride);
    self->root = root;
    self->is_trial = run->entrant != 0;
    self->has_own_time = false;
    self->entered = now;
    *chosen = run->choice;
    return true;
}

void round_end_call(timed_round *self)
{
    nanoseconds time = later(1, nanoseconds_now() - self->entered);
    self->has_own_time = true;
    if (self->sample != NOBODY)
        self->tally.samples[self->sample].call += time;
    charge(self, time);
}

size_t tally_length(const search_round *planned)
{
    return offsetof(tally, samples) / sizeof(int64_t) + 2 * (size_t)planned->sample_count;
}

round_times tally_times(const tally *totals, const search_round *planned, int ranks, form how)
{
    round_times times = {.trial_seconds = in_seconds(totals->trial_time) / ranks,
                         .review_seconds = in_seconds(totals->review_time) / ranks,
                         .budget = in_seconds(totals->budget) / ranks,
                         .first_budget = in_seconds(totals->first_budget) / ranks,
                         .roots_vary = totals->root_changes > ranks,
                         .bars_host = totals->bars_host,
                         .hint = {(choice_code)totals->hinted_choice, totals->hinted_time}};
    double calls = (double)ranks * planned->stride;
    for (int i = 0; i < planned->sample_count; i++) {
        times.samples[i].lap = (float)(in_seconds(totals->samples[i].lap) / calls);
        times.samples[i].call = how == BLOCKING
                                    ? (float)(in_seconds(totals->samples[i].call) / calls)
                                    : times.samples[i].lap;
    }
    return times;
}
