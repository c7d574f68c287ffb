/* The profile's own collectives. All ranks call them together. */
#ifndef RUNTIME_PROFILE_RECORDING_GATHERING_H
#define RUNTIME_PROFILE_RECORDING_GATHERING_H

#include "runtime/state/team_state.h"

/* Leaves each place's largest value on all ranks. */
coll_status take_largest(coll_team *team, int64_t *values, size_t count);

typedef struct record_kind {
    size_t bytes;
    int (*compare)(const void *left, const void *right);
    void (*add)(void *sum, const void *more); /* of two that compare equal */
} record_kind;

/* Records that hold no addresses. */
typedef struct record_list {
    const record_kind *kind;
    void *records;
    size_t count, capacity;
} record_list;

/* Its records are zeroed. Returns false without memory. */
bool record_list_open(record_list *list, const record_kind *kind, size_t capacity);
void record_list_close(record_list *list);
/* Sorts it, and adds equal records up. */
void record_list_merge(record_list *list);
/* Merges all ranks' lists into rank 0's. */
coll_status record_list_gather(coll_team *team, record_list *list);

#endif
