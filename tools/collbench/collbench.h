/* What the parts of collbench share. */
#ifndef TOOLS_COLLBENCH_COLLBENCH_H
#define TOOLS_COLLBENCH_COLLBENCH_H

#include "tools/measure/batch.h"
#include "tools/measure/options.h"

#include <stdio.h>

enum { AS_JSON, AS_CSV, AS_PLOT, FILE_KINDS };

typedef struct options {
    unsigned collectives;
    size_list sizes;
    const char *algorithms, *mpi, *files[FILE_KINDS];
    form form;
    int iterations, warm_ups, batches;
    double seconds; /* for each algorithm and size, without a number of iterations */
    bool full, percentiles, check, as_osu, likwid;
} options;

coll_status options_read(int argc, char **argv, options *wanted);

/* Times are in microseconds. */
enum { LATENCY, NOISE, AVERAGE, MINIMUM, MAXIMUM, P50, P95, P99, OVERLAP, FIGURES };

/* One algorithm on one collective and size. */
typedef struct result {
    collective kind;
    size_t bytes;
    phrase label, ran, why; /* as asked for, the configuration that it came to, and the reason */
    choice choice;
    const char *refusal; /* then there are no figures */
    int iterations;
    bool wrong;
    double figures[FIGURES];
} result;

typedef struct results {
    result *rows;
    int count;
} results;

/* Fails if some name suits none of the collectives. */
coll_status lineup_check(const options *wanted);
/* Adds a row for each algorithm that is to run the exercise. */
void lineup_add(const options *wanted, const exercise *task, results *all);
/* After the timing: gives the rows that leave the choice to libcoll the one that it has settled on.
 */
void lineup_name_measured(const options *wanted, const exercise *task, result *rows, int count);
/* Fills in the figures of an exercise's rows. */
void measure_rows(const options *wanted, const exercise *task, result *rows, int count);

void print_title(const options *wanted, const communicator *world, collective kind);
void print_rows(const options *wanted, const result *rows, int count, bool with_heading);
typedef void results_writer(FILE *file, const options *wanted, const communicator *world,
                            const results *all);
results_writer write_json, write_csv, write_plot;

/* likwid's regions. Returns why there will be none, or NULL. */
const char *markers_open(void);
void markers_name(const result *row);
void markers_mark(bool inside);
void markers_close(void);

#endif
