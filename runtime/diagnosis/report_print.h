/* The report as a table on stderr, or as a JSON file. */
#ifndef RUNTIME_DIAGNOSIS_REPORT_PRINT_H
#define RUNTIME_DIAGNOSIS_REPORT_PRINT_H

#include "runtime/diagnosis/lateness.h"

/* The whole job's, sorted and merged. */
typedef struct report {
    const report_row *rows;
    size_t row_count;
    int ranks, nodes;
    const char *transport;
    struct {
        uint64_t messages_sent, bytes_sent;
    } traffic;
    int most_often_last; /* a rank */
    const locality *its_locality;
    late_tally its_tally;
} report;

/* To stderr for "1", or else as JSON to that file. Says so if it cannot. */
void report_print(const report *whole, const char *destination);

#endif
