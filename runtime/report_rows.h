/* The rows of the report, as they are counted, traded and printed. */
#ifndef RUNTIME_REPORT_ROWS_H
#define RUNTIME_REPORT_ROWS_H

#include "runtime/diagnosis/lateness.h"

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

/* The whole job's, sorted and merged. */
typedef struct report {
    const report_row *rows;
    size_t row_count;
    int ranks, nodes;
    const char *transport;
    traffic traffic;
    int most_often_last; /* a rank */
    late_tally its_tally;
} report;

/* To stderr for "1", or else as JSON to that file. Says so if it cannot. */
void report_print(const report *whole, const char *destination);

#endif
