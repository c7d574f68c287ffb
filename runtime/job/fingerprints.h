/* Hashes of what must be equal on all ranks, or they would choose different algorithms: libcoll's
 * version, the settings and the tables. job_start.c exchanges and compares them. The functions are
 * local. */
#ifndef RUNTIME_JOB_FINGERPRINTS_H
#define RUNTIME_JOB_FINGERPRINTS_H

#include "tuning/policy.h"

enum { MOST_SETTINGS = 16 };
typedef struct fingerprints {
    uint32_t settings[MOST_SETTINGS], tables[TABLES];
    uint32_t version;
} fingerprints;

fingerprints fingerprints_of(const policy *rules);
/* Fails, with a message that names the difference, if another rank's fingerprints are not rank
 * 0's. */
coll_status fingerprints_compare(const fingerprints *first, const fingerprints *other,
                                 int other_rank);

#endif
