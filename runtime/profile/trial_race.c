#include "runtime/profile/trial_race.h"

#include "tuning/candidates.h"

#include <math.h>

/* An entrant has several calls in a row, of which the first only warms the caches. */
enum { RUN_CALLS = 4, ROUNDS_A_REVIEW = 2 };
enum { FEWEST_SAMPLES = 3, HEAT_SAMPLES = 12, SHORTEST_FINAL = 12, LONGEST_FINAL = 96 };
/* Logarithms to the base 2, in units of this. */
#define LOG_UNIT 1024.0
#define HOPELESS_LAG (0.75 * LOG_UNIT)
#define LEAST_LEAD (0.08 * LOG_UNIT)
/* In standard errors. The final is looked at many times, so a win takes more than the usual two. */
#define CLEAR 3.0

static void enter(trial_race *race, const choice *added)
{
    for (uint8_t i = 0; i < race->running; i++)
        if (choices_equal(&race->entrants[i].choice, added))
            return;
    if (race->running == MOST_ENTRANTS)
        return;
    race->entrants[race->running].choice = *added;
    race->field[race->running] = race->running;
    race->running++;
}

/* Those that the cost model rates best, until the race has so many. */
static void enter_likeliest(trial_race *race, const policy *rules, const workload *work,
                            candidates *list, int until)
{
    double costs[MOST_CANDIDATES];
    for (int i = 0; i < list->count; i++) {
        configuration *how = &list->choices[i].configuration;
        *how = configuration_complete(rules, *how, work);
        costs[i] = configuration_seconds(rules, how, work);
    }
    for (int turn = 0; turn < list->count && race->running < until; turn++) {
        int next = 0;
        for (int i = 1; i < list->count; i++)
            if (costs[i] < costs[next])
                next = i;
        enter(race, &list->choices[next]);
        costs[next] = INFINITY;
    }
    list->count = 0;
}

bool trial_race_open(trial_race *race, const policy *rules, const question *asked)
{
    decision usual = decide(rules, asked);
    if (usual.source.ground < GROUND_RULE)
        return false;
    enter(race, &usual.choice);
    question untuned = *asked;
    untuned.builtin_only = true;
    decision builtin = decide(rules, &untuned);
    enter(race, &builtin.choice);
    if (rules->has_host)
        enter(race, &(choice){.host = true});
    candidates list = {0};
    /* What an earlier run has found is refined by its radix and segment. */
    if (usual.source.table == &rules->tables[TUNED_TABLE] && !usual.choice.host)
        candidates_add_variants(&list, &asked->work, usual.choice.configuration);
    enter_likeliest(race, rules, &asked->work, &list, MOST_ENTRANTS - 2);
    candidates_add_basic(&list, &asked->work);
    enter_likeliest(race, rules, &asked->work, &list, MOST_ENTRANTS);
    race->most_calls = race->running > 1 ? race->running * RUN_CALLS : 0;
    return race->running > 1;
}

uint8_t trial_race_next(trial_race *race, bool *counts)
{
    if (race->calls >= race->most_calls)
        return race->winner;
    uint32_t run = race->calls / RUN_CALLS;
    *counts = race->calls++ % RUN_CALLS != 0;
    /* Each round starts with another, or an entrant could always meet the same phase of a loop. */
    return race->field[(run + (hash_word(1, run / race->running) >> 32)) % race->running];
}

/* Straight between powers of two. The C library's may differ from one processor to the next. */
static int64_t rough_log(nanoseconds cost)
{
    int octave = 63 - __builtin_clzll((uint64_t)cost);
    return (octave - 1) * (int64_t)LOG_UNIT + (cost * (int64_t)LOG_UNIT >> octave);
}

void trial_race_record(trial_race *race, uint8_t entrant, nanoseconds cost)
{
    trial_samples *own = &race->entrants[entrant].samples;
    int64_t logarithm = rough_log(cost);
    own->count++;
    own->logs += logarithm;
    own->squared_logs += logarithm * logarithm;
    own->cost += cost;
}

static const trial_samples *samples_at(const trial_race *race, int place)
{
    return &race->entrants[race->field[place]].samples;
}

static double mean_log(const trial_samples *own)
{
    return (double)own->logs / (double)own->count;
}

static double squared_error(const trial_samples *own)
{
    double squares = (double)own->squared_logs - mean_log(own) * (double)own->logs;
    return fmax(squares, 0) / (double)(own->count * (own->count - 1));
}

typedef struct lead {
    double size, error;
} lead;

static lead lead_over(const trial_samples *own, const trial_samples *other)
{
    return (lead){mean_log(other) - mean_log(own), sqrt(squared_error(own) + squared_error(other))};
}

static int64_t fewest_samples(const trial_race *race)
{
    int64_t fewest = INT64_MAX;
    for (int place = 0; place < race->running; place++)
        fewest = earlier(fewest, samples_at(race, place)->count);
    return fewest;
}

static void begin_final(trial_race *race, uint8_t challenger)
{
    race->field[1] = challenger;
    race->running = 2;
    race->is_final = true;
    race->entrants[0].samples = race->entrants[challenger].samples = (trial_samples){0};
}

static void review_heats(trial_race *race)
{
    int best = 1, kept = 1;
    for (int place = 2; place < race->running; place++)
        if (mean_log(samples_at(race, place)) < mean_log(samples_at(race, best)))
            best = place;
    uint8_t challenger = race->field[best];
    const trial_samples *usual = samples_at(race, 0), *leader = samples_at(race, best);
    if (mean_log(usual) < mean_log(leader))
        leader = usual;
    for (int place = 1; place < race->running; place++) {
        lead ahead = lead_over(leader, samples_at(race, place));
        if (ahead.size <= fmin(HOPELESS_LAG, fmax(CLEAR * ahead.error, 2 * LEAST_LEAD)))
            race->field[kept++] = race->field[place];
    }
    race->running = (uint8_t)kept;
    if (kept == 2 || (kept > 2 && fewest_samples(race) >= HEAT_SAMPLES))
        begin_final(race, challenger);
}

static void review_final(trial_race *race)
{
    const trial_samples *usual = samples_at(race, 0), *challenger = samples_at(race, 1);
    lead ahead = lead_over(challenger, usual);
    /* Where lengths vary, the long calls weigh more in the run than they do in the logarithms. */
    bool costs_less = challenger->cost / challenger->count < usual->cost / usual->count;
    if (ahead.size > fmax(LEAST_LEAD, CLEAR * ahead.error) && costs_less) {
        race->winner = race->field[1];
        race->gain = exp2(ahead.size / LOG_UNIT);
    }
    if (race->winner || ahead.size + ahead.error < LEAST_LEAD ||
        fewest_samples(race) >= LONGEST_FINAL)
        race->running = 1;
}

bool trial_race_review(trial_race *race, bool may_spend)
{
    uint8_t was_running = race->running;
    if (!race->is_final && fewest_samples(race) >= FEWEST_SAMPLES)
        review_heats(race);
    else if (race->is_final && fewest_samples(race) >= SHORTEST_FINAL)
        review_final(race);
    bool is_over = race->running == 1;
    if (race->running != was_running)
        race->calls = (uint32_t)round_up(race->calls, (size_t)race->running * RUN_CALLS);
    race->most_calls =
        is_over || !may_spend ? 0 : race->calls + race->running * RUN_CALLS * ROUNDS_A_REVIEW;
    return is_over;
}
