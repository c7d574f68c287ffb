#include "mpi/preload/limits.h"

#include "support/system/headroom.h"

#include <stdio.h>

enum { FEWEST_DESCRIPTORS = 16, FEWEST_MIB = 1024 };

const char *tight_limit(void)
{
    static const struct {
        int resource;
        const char *name;
    } memory[] = {{RLIMIT_AS, "address space (ulimit -v)"}, {RLIMIT_DATA, "data (ulimit -d)"}};
    static char reason[160];
    size_t descriptors = free_descriptors();
    if (descriptors < FEWEST_DESCRIPTORS) {
        snprintf(reason, sizeof reason,
                 "the limit on open files (ulimit -n) leaves %zu, and libcoll wants %d",
                 descriptors, FEWEST_DESCRIPTORS);
        return reason;
    }
    for (size_t i = 0; i < LENGTH(memory); i++) {
        size_t mib = free_memory_under(memory[i].resource) / MIB;
        if (mib < FEWEST_MIB) {
            snprintf(reason, sizeof reason, "the limit on %s leaves %zu MiB, and libcoll wants %d",
                     memory[i].name, mib, FEWEST_MIB);
            return reason;
        }
    }
    return NULL;
}
