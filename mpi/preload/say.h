/* Messages from the preloaded library. It links only libc, so it cannot use say() or the settings
 * of support/, and has these small replacements. */
#ifndef MPI_PRELOAD_SAY_H
#define MPI_PRELOAD_SAY_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define preload_say(format, ...) fprintf(stderr, "libcoll: " format "\n", __VA_ARGS__)

/* Whether COLL_REPORT is set in the environment. A site's default for all jobs does not count. */
static inline bool user_asks_for_report(void)
{
    const char *report = getenv("COLL_REPORT");
    return report && *report;
}

#endif
