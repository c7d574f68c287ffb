/* This process's rows of the report, as calls are counted in them. */
#ifndef RUNTIME_PROGRESS_CALL_COUNTS_H
#define RUNTIME_PROGRESS_CALL_COUNTS_H

#include "support/basics.h"

typedef struct report_row {
    /* What tells rows apart. Texts are padded with zeros. */
    struct {
        char collective[32];
        uint64_t max_bytes; /* a power of two, or 0 */
        char algorithm[96], why[160];
    } key;
    _Atomic uint64_t calls;                               /* once for each team */
    _Atomic uint64_t rank_calls;                          /* once for each rank */
    _Atomic uint64_t nanoseconds;                         /* of all of these */
    _Atomic uint64_t compared_calls, waiting_nanoseconds; /* of those: see diagnosis/lateness.h */
    struct report_row *next;
} report_row;

/* The row that counts such calls until report_clear(). */
report_row *report_row_for(const char *name, size_t bytes, const char *algorithm_text,
                           const char *why);
/* A call counts once for its team, on the rank that `leads`. */
void report_count(report_row *row, double seconds, bool leads);
/* The first of a list. */
const report_row *report_own_rows(size_t *count);
void report_clear(void);

#endif
