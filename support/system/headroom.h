/* Reports how much the process's resource limits (ulimit) still allow. The job's start and the
 * preloaded library check this before they use descriptors, address space or locked memory. The
 * code is inline because the preloaded library links nothing but libc. */
#ifndef SUPPORT_SYSTEM_HEADROOM_H
#define SUPPORT_SYSTEM_HEADROOM_H

#include "support/basics.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Returns the soft limit on a resource, or SIZE_MAX if there is none. */
static inline size_t soft_limit(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY ? SIZE_MAX
                                                                               : limit.rlim_cur;
}

static inline size_t free_descriptors(void)
{
    size_t limit = soft_limit(RLIMIT_NOFILE), used = 0;
    DIR *listing = opendir("/proc/self/fd");
    if (!listing)
        return errno == EMFILE ? 0 : limit;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        size_t number = strtoul(entry->d_name, NULL, 10);
        used += entry->d_name[0] != '.' && number < limit && (int)number != dirfd(listing);
    }
    closedir(listing);
    return limit - used;
}

/* The bytes left under RLIMIT_AS or RLIMIT_DATA; SIZE_MAX without that limit. */
static inline size_t free_memory_under(int resource)
{
    enum { DATA_COLUMN = 5 };
    size_t limit = soft_limit(resource), pages = 0;
    FILE *usage = limit == SIZE_MAX ? NULL : fopen("/proc/self/statm", "re");
    if (!usage)
        return limit;
    char line[160] = "", *rest = line;
    if (fgets(line, sizeof line, usage))
        for (int column = 0; column <= (resource == RLIMIT_DATA ? DATA_COLUMN : 0); column++)
            pages = strtoul(rest, &rest, 10);
    fclose(usage);
    return limit - smaller(limit, pages * (size_t)getpagesize());
}

/* Whether the process may lock `bytes` of memory. A capability can lift the limit (ulimit -l), so
 * above the limit this tries to lock a mapping, without touching its pages. */
static inline bool may_lock(size_t bytes)
{
    if (soft_limit(RLIMIT_MEMLOCK) >= bytes)
        return true;
    void *room = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    bool locked = room != MAP_FAILED && mlock2(room, bytes, MLOCK_ONFAULT) == 0;
    if (room != MAP_FAILED)
        munmap(room, bytes);
    return locked;
}

#endif
