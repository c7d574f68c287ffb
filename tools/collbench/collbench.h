/* What the files of collbench share. For each collective and size, main.c has lineup.c list the
 * algorithms as rows, measure.c time them, and print.c show them. The lineup and measure functions
 * run on all ranks, and measuring is collective; only rank 0 prints and writes files. */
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
    double seconds; /* the time for each algorithm and size, if `iterations` is 0 */
    bool full, percentiles, check, as_osu, likwid;
} options;

coll_status options_read(int argc, char **argv, options *wanted);

/* The figures of a result. Times are in microseconds. */
enum { LATENCY, NOISE, AVERAGE, MINIMUM, MAXIMUM, P50, P95, P99, OVERLAP, FIGURES };

/* One algorithm on one collective and size. */
typedef struct result {
    collective kind;
    size_t bytes;
    phrase label, ran, why; /* the name asked for, the configuration that ran, and the reason */
    choice choice;
    const char *refusal; /* if set, why the algorithm cannot run; there are then no figures */
    int iterations;
    bool wrong;
    double figures[FIGURES];
} result;

typedef struct results {
    result *rows;
    int count;
} results;

/* Checks --algorithms. Fails if some name suits none of the collectives. */
coll_status lineup_check(const options *wanted);
/* Adds a row for each algorithm that is to run the exercise. */
void lineup_add(const options *wanted, const exercise *task, results *all);
/* Call after the timing. In the rows that leave the choice to libcoll, this names the choice that
 * it has settled on. */
void lineup_name_measured(const options *wanted, const exercise *task, result *rows, int count);
/* Fills in the figures of an exercise's rows. */
void measure_rows(const options *wanted, const exercise *task, result *rows, int count);

void print_title(const options *wanted, const communicator *world, collective kind);
void print_rows(const options *wanted, const result *rows, int count, bool with_heading);
typedef void results_writer(FILE *file, const options *wanted, const communicator *world,
                            const results *all);
results_writer write_json, write_csv, write_plot;

/* Marker regions for likwid. markers_open returns why there will be none, or NULL. */
const char *markers_open(void);
void markers_name(const result *row);
void markers_mark(bool inside);
void markers_close(void);

#endif
