/* What the files of colltune share. main.c fits the cost model, races the algorithms of each
 * collective on each sub-team, confirms the resulting rules, and shows their gain. Unless a comment
 * says otherwise, all ranks of a communicator call these functions together, and all see the same
 * measurements, so they also decide alike. */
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

/* A sub-team to tune on. `bounds` gives the teams to which its rules will apply. */
typedef struct scope {
    int nodes, ranks_per_node;
    rule bounds;
    double share; /* its share of the tuning time */
} scope;

enum { MOST_SCOPES = 16 };
/* Lists the sub-teams, with the whole job first. Returns their number. */
int scopes_of(const layout *world, scope scopes[MOST_SCOPES]);
communicator scope_communicator(const communicator *world, int nodes, int ranks_per_node);

/* A row of the report that --from names. The rows that matter are the "focus" of the tuning. */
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
    policy fitted; /* the cost model with the measured figures, which decides where no rule does */
} tuner;

/* Reads the focus from a report. Only rank 0 calls this. */
coll_status focus_read(const char *path, unsigned collectives, focus *found);
/* Sets the collectives to tune and their sizes, from the focus if there is one. */
void focus_apply(tuner *self);
/* How much time a collective deserves on one of the scopes. 0 for none. */
double focus_weight(const focus *rows, const scope *scopes, int count, const scope *part,
                    collective kind);

/* A "course" is the calls on which choices are raced: one exercise or, where rules cannot see
 * sizes, several of different sizes. */
enum { MOST_TASKS = 3 };
typedef struct course {
    exercise tasks[MOST_TASKS];
    int count;
} course;

course course_create(const tuner *self, const communicator *members, collective kind, size_t bytes);
void course_free(course *track);
/* Whether the call's buffers are small enough to tune with. */
bool course_is_modest(collective kind, size_t bytes, int ranks);

typedef struct outcome {
    size_t bytes;
    choice pick; /* not made if nothing is clearly faster than having no rule */
    double gain;
    double lap; /* the seconds of a call without a rule */
} outcome;

/* Races all candidates. The pick of the neighbouring size stays unless another is clearly faster,
 * which keeps the table short. */
outcome race_all(const tuner *tuning, const course *track, const outcome *neighbour,
                 double seconds);
/* Races the picks of two neighbouring sizes, at a size between them. */
outcome race_between(const tuner *tuning, const course *track, const outcome *below,
                     const outcome *above, double seconds);
/* How many times as fast as the first choice the second is. */
double race_pair(const course *track, choice first, choice second, double seconds);

/* Tunes one collective until the clock reads `end`, and appends its rules. Returns the bounds of
 * what it measured, which hold no size if there was no time. */
rule tune_collective(const tuner *tuning, const communicator *members, collective kind, rule bounds,
                     double end, json_t *rules);
/* Measures the latency in seconds, and the bandwidth in bytes per second, between the first two
 * nodes. */
void fit_network(const communicator *world, double seconds, double *latency, double *bandwidth);
/* Measures the seconds of one call. Only ranks for which `members` has a team may call. */
double time_call(const communicator *members, collective kind, size_t bytes, configuration how,
                 double seconds);
/* Measures the cost model's figures on the node with the most ranks. Those that the job's ranks
 * cannot measure are 0. */
node_figures fit_node(const communicator *world, double seconds);
/* Rank 0's document, as a table on all ranks. */
table table_shared(const communicator *world, const json_t *document);
/* Races the document's rules again, and takes out those that do not hold. */
void confirm_rules(const tuner *self, json_t *document, double end);
/* Prints what the table gains, by new measurements. Returns whether it is worth using. */
bool show_gain(const tuner *self, const json_t *document, double end);

/* The progress_* functions keep the table in the making, and only rank 0 calls them. The table is
 * saved beside the output after each step, so that an interrupted run can resume. */
json_t *progress_open(const tuner *self, int *steps_done);
void progress_cover(json_t *document, collective kind, const rule *measured);
coll_status progress_save(const tuner *self, json_t *document, int steps_done);
coll_status progress_finish(const tuner *self, json_t *document);

#endif
