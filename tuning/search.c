#include "tuning/search.h"

#include "algorithms/build.h"
#include "tuning/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Calls are raced if each takes this long, and if they take this share of the program's time. */
#define LEAST_SECONDS 0.3e-6
#define LEAST_SHARE 0.005
/* Calls are searched again if their time has changed by the factor DRIFT in two watches in a row,
 * or if their count has grown CALLS_GROWTH times since the last search. */
#define DRIFT 1.4
enum { CALLS_GROWTH = 8, CALLS_OF_A_SEARCH = 200 };
/* A rest between two watches lasts at least RESTS_A_REVIEW times as long as a review. The shortest
 * and longest rests are counted in calls. */
enum { RESTS_A_REVIEW = 400, SHORTEST_REST = 48, LONGEST_REST = 1 << 24, MOST_REST_DOUBLINGS = 3 };
enum { WATCH_SAMPLES = 6, FIRST_HEAT_SAMPLES = 2, HEAT_SAMPLES = 4, FINAL_SAMPLES = 5 };
/* The winner's variants are raced. If one of them wins, its variants are raced too, and no more. */
enum { REFINEMENTS = 2 };
/* A trial may not connect a rank to more peers than this, unless the usual choice does. */
enum { MOST_NEW_PEERS = 64 };
/* If the root varies, a choice counts as warm after one call for each rank, up to this many
 * calls. */
enum { MOST_COLD_ROOTS = 16 };
/* The limit on the seconds spent in warming up one choice. */
#define LONGEST_WARM_UP 400e-6
/* The *stride* is the number of calls in one sample. Calls shorter than SHORTEST_SAMPLE start with
 * a stride of up to LONGEST_FIRST_STRIDE. As calls accumulate, it grows to one for every
 * CALLS_A_STRIDE, up to LONGEST_STRIDE. */
#define SHORTEST_SAMPLE 10e-6
enum { LONGEST_FIRST_STRIDE = 3 };
enum { CALLS_A_STRIDE = 512, LONGEST_STRIDE = 16 };
/* A loop may make several calls of one kind, with different times, whose median then says little.
 * Their number is the *period*, and a stride is a multiple of it. Calls have a period if those next
 * to each other differ by LEAST_SWING of a lap, and those a period apart by under half as much. */
enum { LONGEST_PERIOD = WATCH_SAMPLES / 2 };
#define LEAST_SWING 0.1F

typedef struct contest {
    race race;
    choice_code codes[MOST_ENTRANTS];
    entrant entrants[MOST_ENTRANTS];
    double reserved_seconds; /* taken from the budget until the first heat's real cost is known */
} contest;

/* One review's state. */
typedef struct reviewer {
    search *self;
    const policy *rules;
    workload work;
    const choice *preferred; /* as in `steering` */
    const round_times *times;
    search_review_result result;
} reviewer;

static void add_run(search_round *round, search_run run)
{
    round->runs[round->run_count++] = run;
    round->sample_count += run.samples;
}

static unsigned stride_of(const search *self)
{
    unsigned first = self->seconds > 0
                         ? (unsigned)fmin(LONGEST_FIRST_STRIDE, 1 + SHORTEST_SAMPLE / self->seconds)
                         : 1;
    size_t stride = smaller(larger(first, self->calls / CALLS_A_STRIDE), LONGEST_STRIDE);
    return (unsigned)larger(stride - stride % self->period, self->period);
}

static void watch_after(search *self, double rest)
{
    self->next = (search_round){(uint32_t)fmin(rest, LONGEST_REST), 1};
    add_run(&self->next, (search_run){self->best, .samples = WATCH_SAMPLES});
}

/* Short calls on one node rest longer before their first watch, since it takes many of them to make
 * up for the time of a review. */
void search_begin(search *self, const workload *work)
{
    bool is_short = as_priced(work).bytes < KIB && work->resources.layout->nodes.count == 1 &&
                    !collective_hides_sizes(work->collective);
    self->gain = self->period = 1;
    watch_after(self, is_short ? SHORTEST_REST : 4);
}

void search_end(search *self)
{
    free(self->contest);
    self->contest = NULL;
}

/* Plans a rest, and the watch after it. Rests double with each quiet watch, except for calls that
 * hide their sizes: their lengths can change unseen, so they are watched steadily while there is
 * budget. */
static void rest(reviewer *at)
{
    search *self = at->self;
    double calls = fmax(SHORTEST_REST, RESTS_A_REVIEW * at->times->review_seconds / self->seconds);
    int doublings = collective_hides_sizes(at->work.collective) && at->times->budget > 0
                        ? 0
                        : self->quiet_watches;
    calls *= 1 << doublings;
    /* Candidates that wait for the budget are looked at again once the program's work has earned a
     * review and a trial. */
    if (self->waiting_count && self->lap_seconds > 0)
        calls = fmin(calls, fmax(SHORTEST_REST, RESTS_A_REVIEW *
                                                    (at->times->review_seconds + self->seconds) /
                                                    self->lap_seconds));
    if (self->awaits_host && self->calls < CALLS_OF_A_SEARCH)
        calls = fmin(calls, (double)(CALLS_OF_A_SEARCH - self->calls));
    watch_after(self, calls);
    self->quiet_watches = (uint8_t)fewer(self->quiet_watches + 1, MOST_REST_DOUBLINGS);
}

static choice choice_of(reviewer *at, choice_code code)
{
    if (code > BUILTIN_CHOICE)
        return choice_decode(at->work.collective, code);
    choice made =
        decide(at->rules, &at->work, (steering){.preferred = at->preferred, .measured = code})
            .choice;
    at->result.lacks_memory |= !choice_is_made(&made);
    return made;
}

/* Under COLL_TUNE the winner becomes a rule. That also applies to the collective's floating-point
 * sums, so it must keep their order. */
static bool suits_a_rule(const workload *work, const choice *tried)
{
    workload rounding = *work;
    if (collective_reduces(work->collective) && work->order == ANY_ORDER)
        rounding.order = sum_order_of(work, PLACEMENT_ORDER);
    return choice_keeps_order(tried, &rounding);
}

static bool may_try(const reviewer *at, const choice *tried)
{
    const workload *work = &at->work;
    if (at->rules->tunes && !suits_a_rule(work, tried))
        return false;
    if (tried->host)
        return at->rules->has_host && !at->times->bars_host && work->order == ANY_ORDER;
    return choice_suits_short_bcast(tried, work);
}

/* Returns the number of peers that a rank deals with at once. Each of them needs a permanent
 * connection. */
static double peers_of(const choice *one, const workload *work)
{
    return one->configuration.algorithm ? configuration_cost(&one->configuration, work).burst : 0;
}

/* Queues the candidates that may be tried. The list's first entry is skipped: it is the best choice
 * so far, against which the others race. */
static void line_up(reviewer *at, const candidates *list, choice usual)
{
    search *self = at->self;
    at->result.lacks_memory |= list->lacks_memory;
    double most_peers = fmax(MOST_NEW_PEERS, peers_of(&usual, &at->work));
    for (const choice *one = list->choices + 1;
         one < list->choices + list->count && self->waiting_count < MOST_WAITING; one++) {
        bool is_usual = choices_work_alike(one, &usual, &at->work);
        choice_code code = is_usual ? USUAL_CHOICE : choice_encode(at->work.collective, one);
        if (is_usual ||
            (code != USUAL_CHOICE && may_try(at, one) && peers_of(one, &at->work) <= most_peers &&
             !choice_holds_senders_up(one, &usual, &at->work, &at->result.lacks_memory)))
            self->waiting[self->waiting_count++] = code;
    }
}

static void begin_search(reviewer *at)
{
    search *self = at->self;
    choice usual = choice_of(at, USUAL_CHOICE);
    candidates list = {{choice_of(at, self->best)}, 1};
    if (!choices_work_alike(list.choices, &usual, &at->work))
        candidates_add(&list, &usual);
    candidates_add_likeliest(&list, at->rules, &at->work);
    self->waiting_count = 0;
    line_up(at, &list, usual);
    self->refinements = REFINEMENTS;
    self->awaits_host = may_try(at, &(choice){.host = true});
    self->calls_at_search = self->calls;
    self->has_drifted = false;
}

static void line_up_variants(reviewer *at)
{
    candidates list = {{choice_of(at, at->self->best)}, 1};
    if (list.choices->configuration.algorithm)
        candidates_add_variants(&list, at->rules, &at->work, list.choices->configuration);
    line_up(at, &list, choice_of(at, USUAL_CHOICE));
}

static unsigned cold_calls(const reviewer *at)
{
    int roots = at->self->roots_vary ? fewer(at->work.ranks, MOST_COLD_ROOTS) : 1;
    return (unsigned)fmin(roots, 1 + LONGEST_WARM_UP / at->self->seconds) + stride_of(at->self) - 1;
}

/* Plans a heat or a round of the final. The holder runs first, after some untimed calls in which
 * the ranks settle from their review. In the final the two alternate as ABBA, which cancels a
 * steady drift. */
static void plan_race_round(const reviewer *at)
{
    search *self = at->self;
    const contest *now = self->contest;
    self->next = (search_round){0, (uint16_t)stride_of(self)};
    const uint16_t settling = (uint16_t)(self->next.stride + 1);
    uint16_t untimed = settling;
    for (int i = 0; now->race.finalist && i < 4; i++) {
        uint8_t index = (uint8_t)(i == 1 || i == 2 ? now->race.finalist : 0);
        add_run(&self->next,
                (search_run){now->codes[index], index, FINAL_SAMPLES, i == 2 ? 0 : untimed});
    }
    if (!now->race.heats)
        untimed = (uint16_t)cold_calls(at);
    for (uint8_t i = 0; !now->race.finalist && i < now->race.count; i++)
        if (!now->entrants[i].is_out)
            add_run(&self->next, (search_run){now->codes[i], i,
                                              now->race.heats ? HEAT_SAMPLES : FIRST_HEAT_SAMPLES,
                                              i ? untimed : settling});
}

/* Starts a race with as many waiting candidates as the budget allows, assuming that each is twice
 * as slow as the holder. A repeated search leaves most of the budget to kinds of call that have not
 * been searched yet. The host's first race belongs to the first search, however late it comes.
 * Returns whether a race began. */
static bool open_race(reviewer *at)
{
    search *self = at->self;
    bool is_against_host = self->waiting[0] == HOST_CHOICE,
         is_repeated = is_against_host ? self->has_raced_host : self->has_settled;
    double loss = (cold_calls(at) + FIRST_HEAT_SAMPLES * stride_of(self)) * (double)self->seconds,
           budget = is_repeated ? (at->times->budget + fmin(0, at->result.seconds_saved)) / 2
                                : at->times->first_budget;
    int count = (int)fmax(0, fmin(fewer(self->waiting_count, MOST_ENTRANTS - 1), budget / loss));
    if (!count)
        return false;
    contest *opened = self->contest = calloc(1, sizeof *opened);
    at->result.lacks_memory |= !opened;
    if (!opened)
        return false;
    opened->race = (race){opened->entrants, count + 1, 2 * FINAL_SAMPLES, 4 * FINAL_SAMPLES};
    opened->codes[0] = self->best;
    self->has_raced_host |= is_against_host;
    at->result.seconds_saved -= opened->reserved_seconds = count * loss;
    memcpy(opened->codes + 1, self->waiting, (size_t)count * sizeof *self->waiting);
    self->waiting_count -= (uint8_t)count;
    memmove(self->waiting, self->waiting + count, self->waiting_count * sizeof *self->waiting);
    plan_race_round(at);
    return true;
}

static void go_on_searching(reviewer *at)
{
    search *self = at->self;
    if (!self->waiting_count && self->refinements) {
        line_up_variants(at);
        self->refinements = self->refinements == REFINEMENTS && self->waiting_count;
    }
    /* The host seldom wins, and its first call may make many connections. So it comes last, and
     * only for calls that are many. */
    if (!self->waiting_count && self->awaits_host && self->calls >= CALLS_OF_A_SEARCH) {
        self->awaits_host = false;
        self->refinements = 0;
        if (self->best != HOST_CHOICE && may_try(at, &(choice){.host = true}))
            self->waiting[self->waiting_count++] = HOST_CHOICE;
    }
    self->quiet_watches = self->waiting_count ? self->quiet_watches : 0;
    if (!self->waiting_count) {
        at->result.has_settled = self->has_settled = true;
        self->calls_at_search = self->calls;
    }
    if (!open_race(at))
        rest(at);
}

static bool are_near(double one, double other)
{
    return one < DRIFT * other && other < DRIFT * one;
}

/* Another team's finding holds if the usual choice takes as long here as it did there. */
static bool adopt_hint(reviewer *at, double seconds)
{
    finding hint = at->times->hint;
    if (!are_near(in_seconds(hint.usual_time), seconds))
        return false;
    choice found = choice_of(at, hint.choice);
    if (hint.choice != USUAL_CHOICE && !may_try(at, &found))
        return false;
    at->self->best = hint.choice;
    at->self->calls_at_search = at->self->calls;
    at->self->has_settled = true;
    at->self->seconds = 0;
    return true;
}

/* The typical difference between the laps of a watch that lie `distance` calls apart. */
static float swing_of(const race_sample *watched, int distance)
{
    race_sample swings[WATCH_SAMPLES];
    for (int i = distance; i < WATCH_SAMPLES; i++)
        swings[i - distance] = (race_sample){fabsf(watched[i].lap - watched[i - distance].lap)};
    return typical_sample(swings, WATCH_SAMPLES - distance).lap;
}

static int period_of(const race_sample *watched)
{
    float swing = swing_of(watched, 1);
    if (swing < LEAST_SWING * typical_sample(watched, WATCH_SAMPLES).lap)
        return 1;
    for (int period = 2; period <= LONGEST_PERIOD; period++)
        if (swing_of(watched, period) < swing / 2)
            return period;
    return 1;
}

/* A call's mean times in a typical period of a watch. */
static race_sample typical_of_watch(const race_sample *watched, int period)
{
    race_sample means[WATCH_SAMPLES] = {0};
    for (int i = 0; i < WATCH_SAMPLES; i++) {
        means[i / period].lap += watched[i].lap / (float)period;
        means[i / period].call += watched[i].call / (float)period;
    }
    return typical_sample(means, WATCH_SAMPLES / period);
}

static void review_watch(reviewer *at)
{
    search *self = at->self;
    self->period = (uint8_t)period_of(at->times->samples);
    race_sample typical = typical_of_watch(at->times->samples, self->period);
    /* For a call that the host served, only the lap is known. */
    float seconds = typical.call > 0 ? typical.call : typical.lap;
    bool differs = self->seconds > 0 && self->calls_at_search && !are_near(self->seconds, seconds);
    self->roots_vary = at->times->roots_vary;
    self->lap_seconds = typical.lap;
    self->usual_seconds = self->best == USUAL_CHOICE ? seconds : self->usual_seconds;
    if (differs && !self->has_drifted) {
        self->has_drifted = true;
        watch_after(self, WATCH_SAMPLES);
        return;
    }
    self->has_drifted = false;
    if (differs || !self->calls_at_search || !(self->seconds > 0))
        self->seconds = fmaxf(seconds, 1e-9F);
    if (differs) {
        self->gain = 1;
        self->has_raced = false;
    }
    bool is_costly = seconds >= LEAST_SECONDS && seconds >= LEAST_SHARE * typical.lap;
    if (is_costly && !self->calls_at_search && adopt_hint(at, seconds)) {
        watch_after(self, SHORTEST_REST);
        return;
    }
    bool has_lost_host = self->best == HOST_CHOICE && at->times->bars_host;
    if (has_lost_host)
        self->best = USUAL_CHOICE;
    if (is_costly &&
        (differs || has_lost_host ||
         (!self->waiting_count &&
          (!self->calls_at_search ||
           self->calls > CALLS_GROWTH * larger(self->calls_at_search, CALLS_OF_A_SEARCH)))))
        begin_search(at);
    if (is_costly && (self->waiting_count || self->refinements || self->awaits_host))
        go_on_searching(at);
    else
        rest(at);
}

/* Records the round's samples in the race. The time inside a call that the host served is unknown.
 * It is estimated as the lap, less the time that the program typically spends between the round's
 * other calls. */
static void record_round(const search *self, const round_times *times)
{
    race_sample gaps[MOST_ROUND_SAMPLES];
    int known = 0;
    for (const race_sample *one = times->samples; one < times->samples + self->next.sample_count;
         one++)
        if (one->call > 0)
            gaps[known++] = (race_sample){fmaxf(0, one->lap - one->call)};
    float gap = typical_sample(gaps, known).lap;
    const race_sample *next = times->samples;
    for (const search_run *run = self->next.runs; run < self->next.runs + self->next.run_count;
         run++)
        for (int i = 0; i < run->samples; i++, next++)
            race_record(&self->contest->race, run->entrant,
                        (race_sample){next->lap, next->call > 0
                                                     ? next->call
                                                     : fmaxf(next->lap - gap, next->lap / 16)});
}

static void review_race(reviewer *at)
{
    search *self = at->self;
    race *now = &self->contest->race;
    record_round(self, at->times);
    race_sample held = typical_sample(now->entrants->samples, now->entrants->count);
    at->result.seconds_saved += self->contest->reserved_seconds - at->times->trial_seconds;
    self->contest->reserved_seconds = 0;
    for (const search_run *run = self->next.runs; run < self->next.runs + self->next.run_count;
         run++)
        if (run->entrant)
            at->result.seconds_saved += (run->untimed_calls + run->samples * self->next.stride) *
                                        (double)(run->choice == HOST_CHOICE ? held.lap : held.call);
    race_review(now);
    if (!now->is_over) {
        plan_race_round(at);
        return;
    }
    if (now->is_won) {
        self->best = self->contest->codes[now->finalist];
        self->gain = self->best == USUAL_CHOICE
                         ? 1
                         : self->gain * (float)(now->holder_seconds / now->finalist_seconds);
        held = typical_sample(now->entrants[now->finalist].samples,
                              now->entrants[now->finalist].count);
    } else if (self->refinements < REFINEMENTS && !self->waiting_count) {
        self->refinements = 0;
    }
    self->seconds = fmaxf(self->best == HOST_CHOICE ? held.lap : held.call, 1e-9F);
    for (int i = 1; i < now->count && !now->is_won; i++)
        if (self->contest->codes[i] == USUAL_CHOICE)
            self->gain =
                fmaxf(1, typical_sample(now->entrants[i].samples, now->entrants[i].count).call /
                             fmaxf(held.call, 1e-9F));
    self->has_raced = true;
    search_end(self);
    go_on_searching(at);
}

search_review_result search_review(search *self, const policy *rules, const workload *work,
                                   const choice *preferred, const round_times *times)
{
    reviewer at = {self, rules, as_priced(work), preferred, times, {-times->review_seconds}};
    self->calls += self->next.rest;
    for (const search_run *run = self->next.runs; run < self->next.runs + self->next.run_count;
         run++)
        self->calls += run->untimed_calls + (uint64_t)run->samples * self->next.stride;
    if (self->contest)
        review_race(&at);
    else
        review_watch(&at);
    return at.result;
}
