/* What the parts of colltune share. Unless a comment says otherwise, all ranks of a communicator
 * call these together, and all see the same measurements, so they also decide alike. */
#ifndef TOOLS_COLLTUNE_COLLTUNE_H
#define TOOLS_COLLTUNE_COLLTUNE_H

#include "tools/measure/batch.h"
#include "tools/measure/options.h"
#include "tools/measure/world.h"
#include "tuning/candidates.h"
#include "tuning/table_write.h"

typedef struct options {
    const char *output, *mpi, *from;
    double seconds;
    unsigned collectives;
    size_list sizes;
    bool has_sizes, merge;
} options;

/* A sub-team to tune on, and the teams that it speaks for. */
typedef struct scope {
    int nodes, ranks_per_node;
    rule bounds;
    double share; /* of the time */
} scope;

enum { MOST_SCOPES = 16 };
/* The whole job comes first. Returns their number. */
int scopes_of(const layout *world, scope scopes[MOST_SCOPES]);
communicator scope_communicator(const communicator *world, int nodes, int ranks_per_node);

/* A row of a report. */
typedef struct focus_row {
    collective kind;
    size_t shortest, longest;
    int nodes, ranks; /* 0 where unknown */
    double seconds;
} focus_row;

enum { MOST_FOCUS_ROWS = 64 };
typedef struct focus {
    focus_row rows[MOST_FOCUS_ROWS];
    int count; /* 0 without --from */
} focus;

typedef struct tuner {
    options wanted;
    focus focus;
    size_list sizes[COLLECTIVES];
    communicator world;
    policy builtin;
    policy fitted; /* the cost model with the measured figures: what holds where no rule does */
} tuner;

/* Only rank 0 reads it. */
coll_status focus_read(const char *path, unsigned collectives, focus *found);
/* Sets the collectives and their sizes, with a focus or without. */
void focus_apply(tuner *self);
/* How much time a collective deserves on one of the scopes. 0 for none. */
double focus_weight(const focus *rows, const scope *scopes, int count, const scope *part,
                    collective kind);

/* What one choice must serve: an exercise or, where rules cannot see sizes, a spread of them. */
enum { MOST_TASKS = 3 };
typedef struct course {
    exercise tasks[MOST_TASKS];
    int count;
} course;

course course_create(const tuner *self, const communicator *members, collective kind, size_t bytes);
void course_free(course *track);
/* Whether its buffers are small enough to tune with. */
bool course_is_modest(collective kind, size_t bytes, int ranks);

typedef struct outcome {
    size_t bytes;
    choice pick; /* none where nothing is clearly faster than having no rule */
    double gain;
    double lap; /* of a call without a rule */
} outcome;

/* Races all candidates. The neighbour's pick stays unless another is clearly faster, which keeps
 * the table short. */
outcome race_all(const tuner *tuning, const course *track, const outcome *neighbour,
                 double seconds);
/* Races the picks of two neighbours. */
outcome race_between(const tuner *tuning, const course *track, const outcome *below,
                     const outcome *above, double seconds);
/* How many times as fast as the first choice the second is. */
double race_pair(const course *track, choice first, choice second, double seconds);

/* Tunes one collective until the clock reads `end`, and appends its rules. Returns the bounds of
 * what it measured, which hold no size if there was no time. */
rule tune_collective(const tuner *tuning, const communicator *members, collective kind, rule bounds,
                     double end, json_t *rules);
/* Seconds and bytes a second between the first two nodes. */
void fit_network(const communicator *world, double seconds, double *latency, double *bandwidth);
/* Seconds of one call, on a communicator that has a team. */
double time_call(const communicator *members, collective kind, size_t bytes, configuration how,
                 double seconds);
/* The figures of the fullest node. Those that the job's ranks cannot measure are 0. */
node_figures fit_node(const communicator *world, double seconds);
/* Rank 0's document, as a table on all ranks. */
table table_shared(const communicator *world, const json_t *document);
/* Races the document's rules again, and takes out those that do not hold. */
void confirm_rules(const tuner *self, json_t *document, double end);
/* Prints what the table gains, by new measurements. Returns whether it is worth using. */
bool show_gain(const tuner *self, const json_t *document, double end);

/* The table in the making, which only rank 0 has. It is saved beside the output after each step. */
json_t *progress_open(const tuner *self, int *steps_done);
void progress_cover(json_t *document, collective kind, const rule *measured);
coll_status progress_save(const tuner *self, json_t *document, int steps_done);
coll_status progress_finish(const tuner *self, json_t *document);

#endif
