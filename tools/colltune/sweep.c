/* One collective on one team: races at each size, then at the crossovers, and the rules from them.
 */
#include "runtime/job/job.h"
#include "tools/colltune/colltune.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The share of a collective's time for the listed sizes. The rest is for finding the crossovers. */
#define GRID_SHARE 0.85
/* The smallest race takes about so many calls. */
enum { LEAST_CALLS = 30, MOST_POINTS = 4 * MOST_SIZES };
/* A rule that wins at or below the first size is extended down to 0, and one that wins at or above
 * the second is extended without limit. */
#define LATENCY_BOUND ((size_t)64)
#define BANDWIDTH_BOUND MIB

/* A gain below this is a real loss, and not noise. */
#define LEAST_HARMLESS_GAIN 0.93

typedef struct sweep {
    const tuner *tuner;
    const communicator *comm;
    collective kind;
    outcome points[MOST_POINTS]; /* in ascending order of size */
    int count;
} sweep;

static bool is_sized(collective kind)
{
    return kind != BARRIER && !collective_hides_sizes(kind);
}

/* Longer calls need more time for as many batches. */
static double weight_of(size_t bytes)
{
    return 1 + sqrt((double)bytes / (256 * KIB));
}

static void race_grid(sweep *self, double end)
{
    const size_list *list = &self->tuner->sizes[self->kind];
    int count = is_sized(self->kind) ? list->count : 1;
    while (count > 1 && !course_is_modest(self->kind, list->sizes[count - 1], self->comm->size))
        count--;
    outcome last = {0};
    for (int i = 0; i < count; i++) {
        size_t bytes = exercise_size(self->kind, list->sizes[i]);
        double left = end - communicator_clock(self->comm), weights = 0;
        if (left <= LEAST_CALLS * last.lap)
            return;
        if (self->count && bytes == last.bytes)
            continue;
        for (int j = i; j < count; j++)
            weights += weight_of(list->sizes[j]);
        course track = course_create(self->tuner, self->comm, self->kind, bytes);
        last = race_all(self->tuner, &track, &last, left * weight_of(list->sizes[i]) / weights);
        self->points[self->count++] = last;
        course_free(&track);
    }
}

/* Where rules cannot see sizes, one rule applies to all, so a gain on the whole is not enough. */
static bool loses_at_some_size(const sweep *self, choice pick, double end)
{
    const size_list *list = &self->tuner->sizes[self->kind];
    bool loses = false;
    for (int i = 0; !loses && i < list->count &&
                    course_is_modest(self->kind, list->sizes[i], self->comm->size);
         i++) {
        course track = {{exercise_create(self->comm, self->kind, list->sizes[i])}, 1};
        double left = fmax(0, end - communicator_clock(self->comm));
        loses = race_pair(&track, exercise_decide(track.tasks, &self->tuner->builtin).choice, pick,
                          left / (list->count - i)) < LEAST_HARMLESS_GAIN;
        course_free(&track);
    }
    return loses;
}

static size_t halfway(size_t below, size_t above)
{
    return above > 2 * below ? (size_t)sqrt((double)below * (double)above) : (below + above) / 2;
}

/* Whether the pick changes after this point, over a gap that is still wide. */
static bool is_open_crossover(const sweep *self, int at)
{
    const outcome *below = &self->points[at], *above = below + 1;
    return !choices_equal(&below->pick, &above->pick) &&
           above->bytes >= 2 * larger(below->bytes, 16);
}

/* Each pass halves all gaps, so that they narrow evenly if the time runs out. */
static void bisect_crossovers(sweep *self, double end)
{
    for (;;) {
        int open = 0;
        for (int at = 0; at + 1 < self->count; at++)
            open += is_open_crossover(self, at);
        if (!open)
            return;
        for (int at = self->count - 2; at >= 0; at--) {
            if (!is_open_crossover(self, at))
                continue;
            outcome *below = &self->points[at], *above = below + 1;
            double left = end - communicator_clock(self->comm);
            if (left <= LEAST_CALLS * below->lap || self->count == MOST_POINTS)
                return;
            course track = course_create(self->tuner, self->comm, self->kind,
                                         halfway(larger(below->bytes, 4), above->bytes));
            outcome middle = race_between(self->tuner, &track, below, above, left / (2 * open--));
            course_free(&track);
            memmove(above + 1, above, (size_t)(self->count++ - at - 1) * sizeof *above);
            *above = middle;
        }
    }
}

static void add_rules(const sweep *self, const rule *measured, json_t *rules)
{
    const outcome *points = self->points;
    for (int first = 0, last = 0; first < self->count; first = ++last) {
        double product = log(points[first].gain);
        while (last + 1 < self->count && choices_equal(&points[last + 1].pick, &points[first].pick))
            product += log(points[++last].gain);
        rule entry = *measured;
        entry.choice = points[first].pick;
        if (!choice_is_made(&entry.choice))
            continue;
        if (first > 0)
            entry.least[BY_BYTES] = halfway(points[first - 1].bytes, points[first].bytes) + 1;
        if (last + 1 < self->count)
            entry.most[BY_BYTES] = halfway(points[last].bytes, points[last + 1].bytes);
        json_t *object = rule_json(self->kind, &entry);
        json_object_set_new(object, "comment",
                            json_sprintf("gain %.2f", exp(product / (last - first + 1))));
        json_array_append_new(rules, object);
    }
}

rule tune_collective(const tuner *tuning, const communicator *members, collective kind, rule bounds,
                     double end, json_t *rules)
{
    static sweep self;
    self = (sweep){tuning, members, kind};
    double start = communicator_clock(members);
    race_grid(&self, start + (kind == BARRIER ? 1 : GRID_SHARE) * (end - start));
    if (collective_hides_sizes(kind) && self.count && choice_is_made(&self.points->pick) &&
        loses_at_some_size(&self, self.points->pick, end))
        self.points->pick = (choice){0};
    bisect_crossovers(&self, end);

    bounds.if_crowded = team_layout(members->team)->crowded;
    bounds.if_uncrowded = !bounds.if_crowded;
    bounds.link = team_layout(members->team)->nodes.count > 1 ? job_policy()->link.kind : ANY_LINK;
    if (!self.count) {
        bounds.least[BY_BYTES] = SIZE_MAX;
    } else if (is_sized(kind)) {
        size_t shortest = self.points[0].bytes, longest = self.points[self.count - 1].bytes;
        bounds.least[BY_BYTES] = shortest <= LATENCY_BOUND ? 0 : shortest;
        bounds.most[BY_BYTES] = longest >= BANDWIDTH_BOUND ? SIZE_MAX : longest;
    }
    add_rules(&self, &bounds, rules);
    return bounds;
}
