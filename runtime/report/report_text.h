/* A report as lines of text. */
#ifndef RUNTIME_REPORT_REPORT_TEXT_H
#define RUNTIME_REPORT_REPORT_TEXT_H

#include "runtime/report/report.h"

typedef struct report_printer {
    FILE *stream;
    const char *prefix; /* of each line */
    size_t rows;        /* to show; 0 for those that matter */
    const char *all_rows_option;
} report_printer;

void report_print_calls(const report *read, const report_printer *to);
/* Prints nothing if it has none. */
void report_print_comparison(const report *read, const report_printer *to);

#endif
