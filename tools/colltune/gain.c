/* The tuned table against the built-in choices, on the whole job. */
#include "tools/colltune/colltune.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A table is worth using if its mean gain reaches the first figure, or its best gain the second. */
#define LEAST_MEAN_GAIN 1.02
#define LEAST_BEST_GAIN 1.25

table table_shared(const communicator *world, const json_t *document)
{
    char *text = world->rank == 0 ? needed(json_dumps(document, JSON_COMPACT)) : NULL;
    size_t bytes = text ? strlen(text) : 0;
    communicator_share(world, &bytes, sizeof bytes);
    if (!text)
        text = needed(malloc(bytes + 1));
    communicator_share(world, text, bytes);
    table loaded;
    must(table_parse("tuned", text, bytes, &loaded));
    free(text);
    return loaded;
}

typedef struct gains {
    double logarithms, least, most;
    int count;
} gains;

static void add_gain(gains *sum, double gain)
{
    sum->least = sum->count ? fmin(sum->least, gain) : gain;
    sum->most = fmax(sum->most, gain);
    sum->logarithms += log(gain);
    sum->count++;
}

static void print_gains(const tuner *self, const char *name, const gains *sum)
{
    if (self->world.rank == 0 && sum->count)
        printf("%-22s%7.2f%7.2f%7.2f%7d\n", name, exp(sum->logarithms / sum->count), sum->least,
               sum->most, sum->count);
}

static void compare(const tuner *self, const policy *tuned, collective kind, double end,
                    gains *overall)
{
    const size_list *list = &self->sizes[kind];
    int count = kind == BARRIER || collective_hides_sizes(kind) ? 1 : list->count;
    gains sum = {0};
    for (int i = 0; i < count && course_is_modest(kind, list->sizes[i], self->world.size); i++) {
        double left = end - communicator_clock(&self->world);
        if (left <= 0)
            break;
        course track = course_create(self, &self->world, kind, list->sizes[i]);
        double gain = race_pair(&track, exercise_decide(track.tasks, &self->builtin).choice,
                                exercise_decide(track.tasks, tuned).choice, left / (count - i));
        course_free(&track);
        add_gain(&sum, gain);
        add_gain(overall, gain);
    }
    print_gains(self, collective_names[kind], &sum);
}

bool show_gain(const tuner *self, const json_t *document, double end)
{
    policy tuned = self->fitted;
    tuned.tables[USER_TABLE] = table_shared(&self->world, document);
    if (self->world.rank == 0)
        printf("Gain over the built-in choices on %s, measured afresh:\n%-22s%7s%7s%7s%7s\n",
               communicator_text(&self->world).text, "", "mean", "least", "most", "sizes");
    gains overall = {0};
    int left = __builtin_popcount(self->wanted.collectives);
    for (collective kind = 0; kind < COLLECTIVES; kind++) {
        if (self->wanted.collectives & 1U << kind) {
            double now = communicator_clock(&self->world);
            compare(self, &tuned, kind, now + (end - now) / left--, &overall);
        }
    }
    print_gains(self, "all", &overall);
    bool has_other_teams = false;
    const layout *world = team_layout(self->world.team);
    const table *rules = &tuned.tables[USER_TABLE];
    for (collective kind = 0; kind < COLLECTIVES; kind++)
        for (int i = 0; i < rules->rule_count[kind]; i++)
            has_other_teams |=
                rules->rules[kind][i].most[BY_NODES] < (size_t)world->nodes.count ||
                rules->rules[kind][i].most[BY_RANKS_PER_NODE] < (size_t)world->nodes.largest;
    table_free(&tuned.tables[USER_TABLE]);
    double mean = overall.count ? exp(overall.logarithms / overall.count) : 1;
    /* Rules for smaller teams do not show here, and have been confirmed. */
    return mean >= LEAST_MEAN_GAIN ||
           (mean >= 1 && (overall.most >= LEAST_BEST_GAIN || has_other_teams));
}
