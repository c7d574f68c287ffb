/* A report, as read from its JSON. What a report of release 0.1.0 lacks is worked out, or unknown.
 */
#ifndef RUNTIME_REPORT_REPORT_H
#define RUNTIME_REPORT_REPORT_H

#include "support/basics.h"
#include "support/status.h"

#include <jansson.h>

enum { REPORT_FORMAT = 1 };
/* Of a time. No other is negative, but for savings. */
#define UNKNOWN (-1.0)

typedef struct report_call {
    const char *collective, *form;
    const char *communicator; /* empty where unknown */
    int ranks, nodes;         /* 0 where unknown */
    json_int_t max_bytes;
} report_call;

typedef struct report_row {
    report_call call;
    json_int_t calls, bytes; /* the second is the mean, or -1 where unknown */
    double seconds, waiting; /* of the run, as means over the job's ranks */
    const char *algorithm, *why;
    const json_t *sites;
} report_row;

typedef struct report_saving {
    report_call call;
    double seconds, uncertainty;
} report_saving;

/* Its texts lie in the document. */
typedef struct report {
    json_t *document;
    const char *program, *transport;
    int ranks, nodes;
    double run_seconds, collective_seconds, waiting_seconds;
    bool could_share_buffers; /* it ran without libcoll_heap.so, where that would have worked */
    bool is_unfinished;
    report_call last_call; /* that an unfinished job's rank 0 was in, if it has a collective */
    double last_call_seconds;

    report_row *rows; /* the costliest first */
    size_t row_count;
    json_int_t calls, served_calls, one_rank_calls;
    double one_rank_seconds;

    struct {
        int rank; /* or -1 */
        const char *host;
        double seconds; /* unknown where the report has only who was most often last */
    } late;

    const char *rival;              /* "host" or "builtin"; NULL without a comparison */
    report_saving saving, *savings; /* in all, and by row with the largest first */
    size_t saving_count;
    double rival_run_seconds, compared_share;
} report;

/* After a failure there is nothing to free. The first keeps a reference to the document. */
coll_status report_of_document(json_t *document, report *read);
coll_status report_read(const char *path, report *read);
void report_free(report *read);

#endif
