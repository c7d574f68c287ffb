/* What the profile knows, in records that can pass between ranks. */
#ifndef RUNTIME_PROFILE_WRITING_SUMMARY_H
#define RUNTIME_PROFILE_WRITING_SUMMARY_H

#include "runtime/profile/recording/call_sites.h"
#include "runtime/profile/recording/comparison.h"
#include "runtime/profile/recording/gathering.h"
#include "runtime/profile/recording/lateness.h"

/* A call_kind. */
typedef struct kind_record {
    uint32_t collective, form;
    uint64_t max_bytes;
    team_description team;
} kind_record;

typedef struct row_record {
    kind_record kind;
    served_by served_by;
    call_totals totals;
    call_site sites[SITES_A_ROW];
} row_record;

typedef struct saving_record {
    kind_record kind;
    saving saving;
} saving_record;

typedef struct rank_record {
    int64_t rank;
    nanoseconds run, inside, waiting;
    late_tally tally;
    uint64_t messages, message_bytes;
} rank_record;

typedef struct summary {
    record_list calls, savings, ranks;
    record_list rules; /* of tuned_rule */
    /* By rank of the job: the longest that another has waited by its fault, all told. */
    nanoseconds *blame;
    size_t job_size;
    kind_record current_call;    /* that a thread was in */
    nanoseconds in_current_call; /* or 0 */
} summary;

/* This rank's, as of a run that has lasted until `now`. Any thread may take it. Close it also if
 * that fails, for lack of memory. */
coll_status summary_take(summary *own, const coll_team *world, nanoseconds now);
/* Makes rank 0's that of the whole job. All ranks call it together. */
coll_status summary_gather(summary *own, coll_team *world);
void summary_close(summary *own);

#endif
