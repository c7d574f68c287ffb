/* The collectives by which the profile combines the ranks' data, for clock.c and summary.c. They do
 * not appear in the report. All ranks of the team must call take_largest and record_list_gather
 * together. */
#ifndef RUNTIME_PROFILE_RECORDING_GATHERING_H
#define RUNTIME_PROFILE_RECORDING_GATHERING_H

#include "runtime/state/team_state.h"

/* Replaces each value, on all ranks, with the largest that any rank has at that index. */
coll_status take_largest(coll_team *team, int64_t *values, size_t count);

typedef struct record_kind {
    size_t bytes;
    int (*compare)(const void *left, const void *right);
    void (*add)(void *sum, const void *more); /* merges two records that compare equal */
} record_kind;

/* A list of records. They must hold no addresses, since they pass between ranks. */
typedef struct record_list {
    const record_kind *kind;
    void *records;
    size_t count, capacity;
} record_list;

/* Makes an empty list with zeroed room for `capacity` records. Returns false if out of memory. */
bool record_list_open(record_list *list, const record_kind *kind, size_t capacity);
void record_list_close(record_list *list);
/* Sorts the list, and adds equal records up. */
void record_list_merge(record_list *list);
/* Merges all ranks' lists into rank 0's. */
coll_status record_list_gather(coll_team *team, record_list *list);

#endif
