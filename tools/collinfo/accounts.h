/* Totals the core-hours that many jobs used and that libcoll saved them, by program and by user,
 * for collinfo report. Start with zeroed accounts, add each report, settle them once, and then take
 * the tables. The accounts keep no pointer into a report.
 *
 * A job that ran with COLL_COMPARE has a measured saving. Any other job's is an estimate: it is
 * taken to gain the same share of its run as the compared jobs of its program would have. */
#ifndef TOOLS_COLLINFO_ACCOUNTS_H
#define TOOLS_COLLINFO_ACCOUNTS_H

#include "tools/collinfo/named_totals.h"
#include "tools/collinfo/summary_table.h"

typedef enum grouping { BY_PROGRAM, BY_USER, GROUPINGS } grouping;

/* The sums of a group of jobs. Times are in core-hours. */
typedef struct account {
    phrase name;
    int jobs, compared_jobs, partly_compared_jobs, estimated_jobs;
    double used, measured_saving, estimated_saving;
    /* What the compared jobs would have saved and used, had libcoll served all of their calls. */
    double full_saving, used_with_libcoll;
    double squared_uncertainty;  /* of `full_saving`; the jobs' errors are independent */
    double estimate_uncertainty; /* of `estimated_saving`; the estimates' errors add up */
} account;

typedef struct account_list {
    named_totals named; /* of account */
    account all;
} account_list;

typedef struct accounts {
    account_list lists[GROUPINGS];
    struct uncompared_job *uncompared; /* the jobs whose savings accounts_settle estimates */
    size_t uncompared_count;
    phrase first_day, last_day; /* empty if no report has a date */
} accounts;

/* A job's core-hours, or UNKNOWN if its report has no run time. */
double core_hours_used(const report *read);
/* The core-hours that a job saved in this very run, in which the MPI library had half of the calls.
 * report_has_jobs_saving must hold. */
double core_hours_saved(const report *read);

/* Returns false if out of memory. */
bool accounts_add(accounts *site, const report *read);
/* Works out the estimates, and puts the largest accounts first. */
void accounts_settle(accounts *site);
/* Its last row has the total. */
summary_table accounts_table(const accounts *site, grouping by);
/* Says which days the tables cover, and what their two savings mean. */
sentence accounts_caption(const accounts *site);
void accounts_free(accounts *site);

#endif
