/* Words the figures and sentences of a report, so that the text (report_text.h) and collinfo's
 * page and summary say the same. Each result has had its control characters removed, but a page
 * must still escape it. */
#ifndef RUNTIME_REPORT_REPORT_WORDS_H
#define RUNTIME_REPORT_REPORT_WORDS_H

#include "runtime/report/report.h"
#include "support/text/text.h"

typedef struct sentence {
    char text[640];
} sentence;

/* The text with "?" for each control character, which could steer a terminal. */
phrase printable(const char *text);
/* A time, as "1.25 s" or "310 ms"; "-" if it is unknown. */
phrase seconds_text(double seconds);
/* A share, as "31%" or "0.4%"; "-" if the part or the whole is unknown. */
phrase share_text(double part, double whole);
/* A size, as "8 B" or "1.5 KiB". */
phrase bytes_text(double bytes);
/* A row's mean size or, where that is unknown, its upper bound. */
phrase row_bytes_text(const report_row *row);
/* A call's name with its form: "allreduce", "iallreduce" or "allreduce_init". */
phrase call_name(const report_call *call);
/* A call's communicator, as "rows (8 ranks, 2 nodes)". */
phrase communicator_name(const report_call *call);
/* A row's call site, as "61% at solve (cg.c:120), called from main (cg.c:300)". It is empty for an
 * index past the last site that matters. */
sentence site_text(const report_row *row, size_t index);

/* The table of MPI-IO calls. The last column has the function's name, and the others figures. */
enum { IO_COLUMNS = 7 };
extern const char *const io_headings[IO_COLUMNS];
phrase io_cell(const report *read, const report_io_row *row, int column);

/* One of the lines that a report opens with. It is empty for an index past the last. */
sentence report_opening(const report *read, size_t index);
/* The outcome of COLL_COMPARE, and what it left out. The report must have a comparison. */
sentence report_verdict(const report *read);

/* How many rows of each table to show: `wanted` or, if that is 0, those that matter. */
size_t report_rows_to_show(const report *read, size_t wanted);
size_t report_io_rows_to_show(const report *read, size_t wanted);
size_t report_savings_to_show(const report *read, size_t wanted);

#endif
