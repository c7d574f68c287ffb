/* Reads the CPU quota that cgroups (v1 or v2) impose on a process, which hwloc does not report.
 * Localities and collrun's binding use it to tell how many cores the ranks really have. */
#ifndef TOPOLOGY_QUOTA_H
#define TOPOLOGY_QUOTA_H

#include <stdint.h>

typedef struct quota {
    double cores;   /* 0 for no limit */
    uint64_t group; /* identifies the cgroup that sets it */
} quota;

/* Returns the tightest limit among the process's cgroups and their ancestors. `membership_file` is
 * usually /proc/self/cgroup, and `mount` is /sys/fs/cgroup. */
quota quota_of_process(const char *membership_file, const char *mount);

#endif
