#include "tuning/race.h"

#include <math.h>

/* The least gain that counts, as a share of the call's time. Smaller ones come and go with the
 * placement of buffers. */
#define LEAST_GAIN 0.04
/* A challenger whose calls take this many times as long as the best entrant's is out after any
 * heat. */
#define HOPELESS 1.3
/* The lead that a win needs, in standard errors. The final is reviewed several times, so this is
 * more than the usual two. */
#define CLEAR 2.5
/* The standard error of the median of n samples is about this times their median deviation, over
 * the root of n. */
#define ERROR_OF_MEDIAN 1.86

static float lower_median(float *values, int count)
{
    for (int i = 1; i < count; i++) {
        float next = values[i];
        int place = i;
        for (; place > 0 && values[place - 1] > next; place--)
            values[place] = values[place - 1];
        values[place] = next;
    }
    return values[(count - 1) / 2];
}

/* The median of the samples' distances from the centre. */
static race_sample median_around(const race_sample *samples, int count, race_sample centre)
{
    float laps[MOST_RACE_SAMPLES] = {0}, calls[MOST_RACE_SAMPLES] = {0};
    for (int i = 0; i < count; i++) {
        laps[i] = fabsf(samples[i].lap - centre.lap);
        calls[i] = fabsf(samples[i].call - centre.call);
    }
    return (race_sample){lower_median(laps, count), lower_median(calls, count)};
}

race_sample typical_sample(const race_sample *samples, int count)
{
    return median_around(samples, count, (race_sample){0});
}

static race_sample typical_of(const entrant *one)
{
    return typical_sample(one->samples, one->count);
}

void race_record(race *self, int index, race_sample sample)
{
    entrant *one = &self->entrants[index];
    if (one->count < MOST_RACE_SAMPLES)
        one->samples[one->count++] = sample;
}

/* An entrant's score; lower is better. It adds both times, so that the time inside the call still
 * ranks the entrants where the laps are mostly noise. */
static double score_of(const entrant *one)
{
    race_sample typical = typical_of(one);
    return (double)typical.lap + typical.call;
}

static int best_of(const race *self, int first)
{
    int best = 0;
    for (int i = first; i < self->count; i++)
        if (!self->entrants[i].is_out &&
            (best < first || score_of(&self->entrants[i]) < score_of(&self->entrants[best])))
            best = i;
    return best;
}

static int count_ahead_of(const race *self, int index)
{
    int ahead = 0;
    double own = score_of(&self->entrants[index]);
    for (int i = 1; i < self->count; i++) {
        double other = self->entrants[i].is_out ? INFINITY : score_of(&self->entrants[i]);
        ahead += other < own || (other == own && i < index);
    }
    return ahead;
}

static void begin_final(race *self)
{
    self->finalist = best_of(self, 1);
    self->is_over = !self->finalist;
    self->entrants[0].count = self->entrants[self->finalist].count = 0;
}

/* Each heat eliminates half of the challengers. Every heat but the first, which is short and may
 * find them cold, also eliminates all that are behind the holder. */
static void review_heat(race *self)
{
    race_sample best = typical_of(&self->entrants[best_of(self, 0)]);
    int running = 0, kept = 0;
    for (int i = 1; i < self->count; i++)
        running += !self->entrants[i].is_out;
    for (int i = 1; i < self->count; i++) {
        entrant *one = &self->entrants[i];
        if (one->is_out)
            continue;
        race_sample own = typical_of(one);
        one->is_out = (own.call > HOPELESS * best.call && own.lap > best.lap) ||
                      (self->heats && score_of(one) > score_of(self->entrants));
    }
    for (int i = self->count - 1; i > 0; i--) {
        entrant *one = &self->entrants[i];
        one->is_out = one->is_out || count_ahead_of(self, i) >= (running + !self->heats) / 2;
        kept += !one->is_out;
    }
    if (kept <= 1)
        begin_final(self);
    self->heats++;
}

typedef struct lead {
    double size, error;
} lead;

static lead lead_of(float own, float other, float own_deviation, float other_deviation, int count)
{
    double squares =
        (double)own_deviation * own_deviation + (double)other_deviation * other_deviation;
    return (lead){(double)other - own, ERROR_OF_MEDIAN * sqrt(squares / count)};
}

static race_sample mean_of(const entrant *one)
{
    race_sample total = {0};
    for (int i = 0; i < one->count; i++)
        total = (race_sample){total.lap + one->samples[i].lap, total.call + one->samples[i].call};
    return (race_sample){total.lap / (float)one->count, total.call / (float)one->count};
}

static void review_final(race *self)
{
    const entrant *holder = self->entrants, *finalist = &self->entrants[self->finalist];
    int count = fewer(holder->count, finalist->count);
    race_sample held = typical_of(holder), own = typical_of(finalist),
                held_spread = median_around(holder->samples, holder->count, held),
                own_spread = median_around(finalist->samples, finalist->count, own);
    lead lap = lead_of(own.lap, held.lap, own_spread.lap, held_spread.lap, count),
         call = lead_of(own.call, held.call, own_spread.call, held_spread.call, count);
    double least = LEAST_GAIN * held.call;
    bool is_clear_by_laps = lap.size > fmax(least, CLEAR * lap.error);
    self->holder_seconds = held.call;
    self->finalist_seconds =
        is_clear_by_laps ? fmax(held.call - lap.size, fminf(own.call, held.call / 2)) : own.call;
    if (count < self->shortest_final)
        return;
    /* The means must agree with the medians: where lengths vary or calls come in bursts, a few long
     * calls weigh more in the total than in a median. A lead in laps may also vanish when the
     * program's phase changes, while extra time inside the call stays. */
    race_sample held_mean = mean_of(holder), own_mean = mean_of(finalist);
    bool costs_less = own_mean.call < held_mean.call,
         moves_time_into_call =
             call.size < 0 && lap.size > -call.size && own_mean.lap < held_mean.lap;
    self->is_won = is_clear_by_laps ? costs_less || moves_time_into_call
                                    : costs_less && lap.size > least &&
                                          call.size > fmax(least, CLEAR * call.error);
    bool may_yet_win =
        lap.size + lap.error > least && (call.size + call.error > least || lap.size > lap.error);
    self->is_over = self->is_won || !may_yet_win || count >= self->longest_final;
}

void race_review(race *self)
{
    if (self->finalist)
        review_final(self);
    else
        review_heat(self);
}
