/* Sums up many reports by program, for collinfo report. Start with a zeroed site_summary, add each
 * report, and sort it before printing. The summary keeps no pointer into a report. */
#ifndef TOOLS_COLLINFO_SITE_SUMMARY_H
#define TOOLS_COLLINFO_SITE_SUMMARY_H

#include "runtime/report/report_words.h"

/* A program's jobs. Times are summed over their ranks. */
typedef struct program_total {
    phrase name;
    int jobs, unfinished_jobs, compared_jobs;
    double calls, served_calls;
    double collective_seconds, waiting_seconds;
    /* Only of the jobs whose reports have a run time. */
    double run_seconds, timed_collective_seconds;
    double saved_seconds, rival_run_seconds; /* only of the jobs that were compared with the host */
    json_t *by_collective;                   /* maps a collective's name to its seconds */
} program_total;

typedef struct site_summary {
    program_total *programs;
    size_t count;
    json_t *places; /* maps a program's name to its index in `programs` */
} site_summary;

/* Returns false if out of memory. */
bool site_summary_add(site_summary *site, const report *read);
/* Puts the costliest first. Nothing may be added afterwards. */
void site_summary_sort(site_summary *site);
void site_summary_free(site_summary *site);

enum { SUMMARY_COLUMNS = 8 };
extern const char *const summary_headings[SUMMARY_COLUMNS];
phrase site_summary_cell(const program_total *program, int column);
void site_summary_print(const site_summary *site);

#endif
