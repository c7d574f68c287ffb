/* What must be equal on all ranks, or they would decide differently. */
#ifndef RUNTIME_JOB_FINGERPRINTS_H
#define RUNTIME_JOB_FINGERPRINTS_H

#include "tuning/policy.h"

enum { MOST_SETTINGS = 16 };
typedef struct fingerprints {
    uint32_t settings[MOST_SETTINGS], tables[TABLES];
    uint32_t version;
} fingerprints;

fingerprints fingerprints_of(const policy *rules);
/* Names what differs between rank 0 and another rank. */
coll_status fingerprints_compare(const fingerprints *first, const fingerprints *other,
                                 int other_rank);

#endif
