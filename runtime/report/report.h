/* Reads a report's JSON into a struct, for the job that prints its own report and for collinfo.
 * The JSON may come from any release or any user, so every key that release 0.1.0 lacked is
 * optional, and a text must pass through printable() before it is shown. */
#ifndef RUNTIME_REPORT_REPORT_H
#define RUNTIME_REPORT_REPORT_H

#include "runtime/report/terms.h"
#include "support/basics.h"
#include "support/status.h"

#include <jansson.h>

/* A time or rate that the report does not give. Only a saving may otherwise be negative. */
#define UNKNOWN (-1.0)

typedef struct report_call {
    const char *collective, *form;
    const char *communicator; /* empty where unknown */
    int ranks, nodes;         /* 0 where unknown */
    json_int_t max_bytes;
} report_call;

typedef struct report_row {
    report_call call;
    json_int_t calls;
    json_int_t bytes;        /* the mean size, or -1 where unknown */
    double seconds, waiting; /* means over the job's ranks */
    const char *algorithm, *why;
    const json_t *sites;
} report_row;

/* The calls of one MPI-IO function. */
typedef struct report_io_row {
    const char *function;
    json_int_t calls, bytes; /* sums over the job's ranks */
    double seconds;          /* the mean over the job's ranks */
    double bytes_per_second;
} report_io_row;

typedef struct report_saving {
    report_call call;
    double seconds, uncertainty;
} report_saving;

/* All texts point into `document`. */
typedef struct report {
    json_t *document;
    const char *program, *transport;
    const char *user, *started, *batch_job, *mpi, *version; /* each is empty where unknown */
    int ranks, nodes;
    json_int_t cores; /* the number of ranks, where the report does not say */
    double run_seconds, collective_seconds, waiting_seconds;
    bool could_share_buffers; /* the job ran without libcoll_heap.so, which would have worked */
    bool is_unfinished;
    /* The collective or the MPI-IO function that an unfinished job's rank 0 was in, and for how
     * long. `last_call.collective` and `last_io` are NULL if it was in none. */
    report_call last_call;
    const char *last_io;
    double last_call_seconds;

    report_row *rows; /* the costliest first */
    size_t row_count;
    json_int_t calls, served_calls, one_rank_calls;
    json_int_t rivals_calls; /* those that COLL_COMPARE gave to the host on purpose */
    double one_rank_seconds;

    report_io_row *io_rows; /* the costliest first */
    size_t io_row_count;
    double io_seconds, io_bytes;
    double other_seconds[OTHER_GROUPS];

    struct {
        int rank; /* -1 if no rank was late */
        const char *host;
        double seconds; /* UNKNOWN if the report only says who was most often last */
    } late;

    const char *rival;      /* "host" or "builtin"; NULL without a comparison */
    report_saving saving;   /* the whole job's */
    report_saving *savings; /* by row, the largest first */
    size_t saving_count;
    double rival_run_seconds, compared_share;
    /* The time of the calls that the comparison had to leave out. */
    double uncompared_reduction_seconds, uncompared_persistent_seconds;
} report;

/* Takes a reference to the document. If this or report_read fails, there is nothing to free. */
coll_status report_of_document(json_t *document, report *read);
coll_status report_read(const char *path, report *read);
void report_free(report *read);

/* Whether the report's comparison left out so many reductions or persistent requests that its
 * saving is not the job's. */
bool report_compares_in_part(const report *read);
/* Whether the report has the whole job's saving against the MPI library, so that sums may use it.
 */
bool report_has_jobs_saving(const report *read);
/* The time in all groups of `other_seconds`. */
double report_other_seconds(const report *read);

#endif
