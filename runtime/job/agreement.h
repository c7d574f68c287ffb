/* The trades at a job's start, by which all ranks go on together or stop with the same reason. */
#ifndef RUNTIME_JOB_AGREEMENT_H
#define RUNTIME_JOB_AGREEMENT_H

#include "runtime/job/state.h"

/* Trades `bytes` from each rank, with the status that each has so far. Returns the failure of the
 * lowest rank that has one, with its message; or else all the parts, to free(). */
coll_status agree(job *self, coll_status mine, const void *part, size_t bytes, void **all);

/* The same with no part. */
coll_status agree_on_status(job *self, coll_status mine);
/* The same for parts of different lengths, which lie *each bytes apart. */
coll_status agree_on_padded(job *self, coll_status mine, const void *part, size_t bytes, char **all,
                            size_t *each);

/* What must be equal on all ranks, or they would decide differently. */
enum { MOST_SETTINGS = 16 };
typedef struct fingerprints {
    uint32_t settings[MOST_SETTINGS], tables[TABLES];
} fingerprints;

fingerprints fingerprints_of_job(job *self);
/* Names what differs between rank 0 and another rank. */
coll_status fingerprints_compare(const fingerprints *first, const fingerprints *other,
                                 int other_rank);

/* Gives a UCX shim the addresses of all ranks. They lie in *addresses, to free() after the shim. */
coll_status agree_on_addresses(job *self, coll_status mine, shim *opened, char **addresses);

#endif
