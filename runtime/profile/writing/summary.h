/* A summary is a copy of all that the profile has recorded, in records that can pass between ranks.
 * profile.c takes one for each snapshot and at the job's end, and hands it to document.c and
 * tuned_table.c. The program's threads may go on recording while it is taken. */
#ifndef RUNTIME_PROFILE_WRITING_SUMMARY_H
#define RUNTIME_PROFILE_WRITING_SUMMARY_H

#include "runtime/profile/recording/call_sites.h"
#include "runtime/profile/recording/comparison.h"
#include "runtime/profile/recording/gathering.h"
#include "runtime/profile/recording/host_calls.h"
#include "runtime/profile/recording/lateness.h"

/* A call_kind that holds its team's description in place of a pointer. */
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
    nanoseconds other[OTHER_GROUPS]; /* the time in MPI calls other than collectives and MPI-IO */
} rank_record;

typedef struct summary {
    record_list calls, savings, ranks;
    record_list rules; /* of tuned_rule */
    record_list files; /* of file_row */
    /* For each rank of the job, the longest total time that any one other rank has waited by its
     * fault. */
    nanoseconds *blame;
    size_t job_size;
    kind_record current_call;    /* the collective that a thread was in */
    nanoseconds in_current_call; /* for how long, or 0 if no thread was in one */
    open_file_call current_file_call;
} summary;

/* Takes this rank's summary, for a run that has lasted until `now`. Any thread may call it. Close
 * the summary even if this fails for lack of memory. */
coll_status summary_take(summary *own, const coll_team *world, nanoseconds now);
/* Merges all ranks' summaries into rank 0's. Collective over the job. */
coll_status summary_gather(summary *own, coll_team *world);
void summary_close(summary *own);

#endif
