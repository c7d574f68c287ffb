/* Prints a report as lines of text, for a job's rank 0 and for collinfo report. Each line is
 * written in one piece, since other ranks may print to the same stream. */
#ifndef RUNTIME_REPORT_REPORT_TEXT_H
#define RUNTIME_REPORT_REPORT_TEXT_H

#include "runtime/report/report.h"

typedef struct report_printer {
    FILE *stream;
    const char *prefix; /* begins each line */
    size_t rows;        /* how many rows to show; 0 for those that matter */
    const char *all_rows_option;
} report_printer;

void report_print_calls(const report *read, const report_printer *to);
/* Prints nothing if the report has no comparison. */
void report_print_comparison(const report *read, const report_printer *to);

#endif
