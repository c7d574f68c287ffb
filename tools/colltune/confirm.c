/* A rule may have won by chance, by a state of the machine that has passed, or only at the sizes
 * that were tried. So at the end all rules run again, over their whole ranges and several times. */
#include "tools/colltune/colltune.h"
#include "tools/measure/statistics.h"

#include <math.h>
#include <stdlib.h>

enum { PASSES = 3, MOST_POINTS = 5 };
/* A rule must gain in every pass, over its sizes together. No size may lose in most passes, nor
 * lose much in any. */
#define LEAST_GAIN 1.04
#define LEAST_USUAL_GAIN 0.98
#define LEAST_SINGLE_GAIN 0.9

typedef struct retrial {
    collective kind;
    const rule *entry;
    size_t sizes[MOST_POINTS];
    int size_count;
    double gains[MOST_POINTS][PASSES];
    bool has_failed;
} retrial;

/* Picks sizes about an octave apart, from end to end of the measured part of the rule's range. */
static void choose_sizes(retrial *again, const size_list *measured, int ranks)
{
    double least = (double)larger(again->entry->least[BY_BYTES], larger(measured->sizes[0], 1));
    size_t most = smaller(again->entry->most[BY_BYTES], measured->sizes[measured->count - 1]);
    while (!course_is_modest(again->kind, most, ranks))
        most /= 2;
    double span = fmax(1, (double)most / least);
    again->size_count = again->kind == BARRIER ? 1 : (int)fmin(MOST_POINTS, 1 + ceil(log2(span)));
    for (int i = 0; i < again->size_count; i++)
        again->sizes[i] = (size_t)(least * pow(span, i / fmax(1, again->size_count - 1)));
}

/* The rule's gain over the faster of two choices: the one without this rule, and the one without
 * the table. */
static double gain_at(const tuner *self, const communicator *members, const retrial *again,
                      size_t bytes, double seconds)
{
    course track = {{exercise_create(members, again->kind, exercise_size(again->kind, bytes))}, 1};
    choice fitted = exercise_decide(track.tasks, &self->fitted).choice,
           builtin = exercise_decide(track.tasks, &self->builtin).choice;
    bool has_two =
        !choices_equal(&fitted, &builtin) && !choices_equal(&builtin, &again->entry->choice);
    double gain = race_pair(&track, fitted, again->entry->choice, seconds / (1 + has_two));
    if (has_two)
        gain = fmin(gain, race_pair(&track, builtin, again->entry->choice, seconds / 2));
    course_free(&track);
    return gain;
}

static void retry(const tuner *self, const communicator *members, retrial *again, int pass,
                  double seconds)
{
    choose_sizes(again, &self->sizes[again->kind], members->size);
    double logarithms = 0;
    for (int i = 0; i < again->size_count && !again->has_failed; i++) {
        double gain = gain_at(self, members, again, again->sizes[i], seconds / again->size_count);
        logarithms += log(again->gains[i][pass] = gain);
        again->has_failed =
            gain < LEAST_SINGLE_GAIN ||
            (pass == PASSES - 1 && median(again->gains[i], PASSES) < LEAST_USUAL_GAIN);
    }
    again->has_failed |= exp(logarithms / again->size_count) < LEAST_GAIN;
}

static double mean_gain(const retrial *again)
{
    double logarithms = 0;
    for (int i = 0; i < again->size_count; i++)
        for (int pass = 0; pass < PASSES; pass++)
            logarithms += log(again->gains[i][pass]);
    return exp(logarithms / (again->size_count * PASSES));
}

static size_t count_standing(const retrial *all, size_t from, size_t count)
{
    size_t standing = 0;
    for (size_t i = from; i < count; i++)
        standing += !all[i].has_failed;
    return standing;
}

static void run_pass(const tuner *self, retrial *all, size_t count, int pass, double end)
{
    for (size_t i = 0; i < count; i++) {
        if (all[i].has_failed)
            continue;
        double seconds =
            fmax(0, end - communicator_clock(&self->world)) / (double)count_standing(all, i, count);
        communicator members = scope_communicator(&self->world, (int)all[i].entry->most[BY_NODES],
                                                  (int)all[i].entry->most[BY_RANKS_PER_NODE]);
        if (members.size > 1)
            retry(self, &members, &all[i], pass, seconds);
        backend_free(&members);
        /* Rank 0 is in every sub-team, so it knows the outcome. */
        communicator_share(&self->world, &all[i].has_failed, sizeof all[i].has_failed);
    }
}

void confirm_rules(const tuner *self, json_t *document, double end)
{
    table tuned = table_shared(&self->world, document);
    size_t count = 0;
    for (collective kind = 0; kind < COLLECTIVES; kind++)
        count += (size_t)tuned.rule_count[kind];
    /* colltune's rules name one collective each. */
    retrial *all = needed(calloc(count + 1, sizeof *all));
    for (collective kind = 0; kind < COLLECTIVES; kind++)
        for (const rule *entry = tuned.rules[kind];
             entry < tuned.rules[kind] + tuned.rule_count[kind]; entry++)
            all[entry->number - 1] = (retrial){kind, entry};
    for (int pass = 0; pass < PASSES; pass++) {
        double now = communicator_clock(&self->world);
        run_pass(self, all, count, pass, now + (end - now) / (PASSES - pass));
    }
    json_t *rules = json_object_get(document, "rules");
    for (size_t i = count; document && i-- > 0;)
        if (all[i].has_failed)
            json_array_remove(rules, i);
        else
            json_object_set_new(json_array_get(rules, i), "comment",
                                json_sprintf("gain %.2f", mean_gain(&all[i])));
    if (document && count)
        say("%zu of %zu rules held when they were measured again", json_array_size(rules), count);
    free(all);
    table_free(&tuned);
}
