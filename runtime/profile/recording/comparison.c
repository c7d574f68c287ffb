#include "runtime/profile/recording/comparison.h"

#include <math.h>

/* Turns start short, so that a program with few calls has several, and double in length, so that
 * the cold caches after a change count for less. */
enum { FIRST_TURN_CALLS = 4, TURNS_OF_A_LENGTH = 16, DOUBLINGS = 4 };
/* A long call counts as several towards the length of a turn, since a program makes few long calls.
 */
enum { BYTES_OF_A_CALL = 16 << 10, MOST_WEIGHT = 16 };
enum { MOST_STRATA = 16384, LEAST_SAMPLES = 2 };
/* Student's t for 95%, with one degree of freedom less than there are groups. */
#define STUDENT 2.13

typedef struct program_place {
    call_kind kind;
    uintptr_t depth;
} program_place;

typedef struct samples {
    nanoseconds sums[JACKKNIFE_GROUPS];
    uint32_t counts[JACKKNIFE_GROUPS];
} samples;

/* The intervals that run between the same two places in the program. */
typedef struct stratum {
    struct {
        program_place from, to;
    } key;
    uint64_t intervals[2]; /* libcoll's and the rival's counts, discounted intervals included */
    samples of[2];
} stratum;

static record_table strata = RECORD_TABLE(stratum, MOST_STRATA);

static struct open_interval {
    program_place from; /* its team is NULL before the first call */
    turn whose;
    nanoseconds start;
    boundary *at; /* the interval's start; NULL once that is settled */
    bool is_discounted;
} latest;

turn comparison_turn(const coll_team *team)
{
    uint64_t calls = team->profile.turn_clock, length = FIRST_TURN_CALLS, number = 0;
    for (int i = 0; i < DOUBLINGS && calls >= TURNS_OF_A_LENGTH * length; i++, length *= 2) {
        calls -= TURNS_OF_A_LENGTH * length;
        number += TURNS_OF_A_LENGTH;
    }
    number += calls / length;
    /* Draw which side of a pair of turns goes first, or the turns could fall in with the program's
     * rhythm. */
    uint64_t seed = hash_word(team->history.identity, 1),
             draw = hash_word(hash_word(seed, number / 2), 1);
    return (turn){(number ^ draw >> 40) & 1, (uint8_t)((seed + number / 2) % JACKKNIFE_GROUPS)};
}

bool comparison_keeps(const coll_team *team, collective kind)
{
    return team->job->settings->reproducible && collective_reduces(kind);
}

void comparison_count_call(coll_team *team, call_kind kind)
{
    team->profile.turn_clock += smaller(1 + kind.max_bytes / BYTES_OF_A_CALL, MOST_WEIGHT);
}

static nanoseconds *close_interval(program_place to, nanoseconds now)
{
    stratum *found = record_table_find_or_add(&strata, &(__typeof__(found->key)){latest.from, to});
    if (!found)
        return NULL;
    found->intervals[latest.whose.is_rivals]++;
    if (latest.is_discounted)
        return NULL;
    samples *side = &found->of[latest.whose.is_rivals];
    side->counts[latest.whose.group]++;
    side->sums[latest.whose.group] += now - latest.start;
    return &side->sums[latest.whose.group];
}

void comparison_begin_interval(boundary *at, call_kind kind, uintptr_t depth, turn whose,
                               nanoseconds now)
{
    program_place here = {kind, depth};
    *at = (boundary){latest.from.kind.team ? close_interval(here, now) : NULL};
    if (latest.at)
        latest.at->after = at->before;
    latest = (struct open_interval){here, whose, now, at};
}

void comparison_discount(const boundary *at)
{
    latest.is_discounted |= latest.at == at;
}

void comparison_settle(boundary *at, nanoseconds delay)
{
    if (at->before)
        *at->before += delay;
    if (at->after)
        *at->after -= delay;
    if (latest.at == at) {
        latest.start += delay;
        latest.at = NULL;
    }
}

/* Sets *excess to the rival's mean interval less libcoll's, in seconds, leaving one group out (or
 * none, for -1). Returns false if either side has fewer than `least` samples. */
static bool excess_without(const stratum *all, int group, uint64_t least, double *excess)
{
    double means[2];
    for (int side = 0; side < 2; side++) {
        nanoseconds sum = 0;
        uint64_t count = 0;
        for (int i = 0; i < JACKKNIFE_GROUPS; i++) {
            sum += i == group ? 0 : all->of[side].sums[i];
            count += i == group ? 0 : all->of[side].counts[i];
        }
        if (count < least)
            return false;
        means[side] = in_seconds(sum) / (double)count;
    }
    *excess = means[1] - means[0];
    return true;
}

size_t comparison_count(void)
{
    return strata.count;
}

saving comparison_estimate(size_t index, call_kind *kind)
{
    const stratum *all = record_table_at(&strata, index);
    *kind = all->key.from.kind;
    saving estimate = {.intervals = all->intervals[0] + all->intervals[1]};
    double excess;
    if (!excess_without(all, -1, LEAST_SAMPLES, &excess))
        return estimate;
    estimate.compared_intervals = estimate.intervals;
    estimate.seconds = excess * (double)estimate.intervals;
    estimate.realized_seconds = excess * (double)all->intervals[0];
    for (int group = 0; group < JACKKNIFE_GROUPS; group++)
        if (excess_without(all, group, 1, &excess))
            estimate.without_group[group] = excess * (double)estimate.intervals;
    return estimate;
}

void saving_add(saving *sum, const saving *more)
{
    sum->seconds += more->seconds;
    sum->realized_seconds += more->realized_seconds;
    sum->intervals += more->intervals;
    sum->compared_intervals += more->compared_intervals;
    for (int group = 0; group < JACKKNIFE_GROUPS; group++)
        sum->without_group[group] += more->without_group[group];
}

double saving_uncertainty(const saving *estimate)
{
    double mean = 0, squares = 0;
    for (int group = 0; group < JACKKNIFE_GROUPS; group++)
        mean += estimate->without_group[group] / JACKKNIFE_GROUPS;
    for (int group = 0; group < JACKKNIFE_GROUPS; group++)
        squares += pow(estimate->without_group[group] - mean, 2);
    return STUDENT * sqrt(squares * (JACKKNIFE_GROUPS - 1) / JACKKNIFE_GROUPS);
}

void comparison_close(void)
{
    record_table_clear(&strata);
    latest = (struct open_interval){0};
}
