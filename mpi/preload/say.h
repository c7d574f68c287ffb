/* As say(), which the preloaded library does not link. */
#ifndef MPI_PRELOAD_SAY_H
#define MPI_PRELOAD_SAY_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define preload_say(format, ...) fprintf(stderr, "libcoll: " format "\n", __VA_ARGS__)

/* A site's default for all jobs does not count. */
static inline bool user_asks_for_report(void)
{
    const char *report = getenv("COLL_REPORT");
    return report && *report;
}

#endif
