/* The processor time that cgroups allow a process, which hwloc does not report. */
#ifndef TOPOLOGY_QUOTA_H
#define TOPOLOGY_QUOTA_H

#include <stdint.h>

typedef struct quota {
    double cores;   /* 0 for no limit */
    uint64_t group; /* identifies the cgroup that sets it */
} quota;

/* The tightest limit on the way up, given the process's list of cgroups and where they are mounted.
 */
quota quota_of_process(const char *membership_file, const char *mount);

#endif
