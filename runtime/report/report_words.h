/* How a report words its parts, in text and in a page alike. */
#ifndef RUNTIME_REPORT_REPORT_WORDS_H
#define RUNTIME_REPORT_REPORT_WORDS_H

#include "runtime/report/report.h"
#include "support/text/text.h"

typedef struct sentence {
    char text[640];
} sentence;

/* Without the control characters that would steer a terminal. */
phrase printable(const char *text);
/* "1.25 s", "310 ms"; "-" if unknown. */
phrase seconds_text(double seconds);
/* "31%", "0.4%"; "-" if either is unknown. */
phrase share_text(double part, double whole);
/* "8 B", "1.5 KiB" */
phrase bytes_text(json_int_t bytes);
/* The mean or, where that is unknown, the bound. */
phrase row_bytes_text(const report_row *row);
/* "allreduce", "iallreduce", "allreduce_init" */
phrase call_name(const report_call *call);
/* "rows (8 ranks, 2 nodes)" */
phrase communicator_name(const report_call *call);
/* "61% at solve (cg.c:120), called from main (cg.c:300)"; empty past the last that matters. */
sentence site_text(const report_row *row, size_t index);

/* The lines that a report opens with. Empty past the last. */
sentence report_opening(const report *read, size_t index);
/* Of a report that has a comparison. */
sentence report_verdict(const report *read);

/* How many of the first rows matter. `wanted` is a number to show instead, or 0. */
size_t report_rows_to_show(const report *read, size_t wanted);
size_t report_savings_to_show(const report *read, size_t wanted);

#endif
