/* The sources of hosts: the command line, a resource manager's allocation, or this machine. main.c
 * reads the available source with the highest priority, and --info lists them all. This machine is
 * always available, so there always is one. */
#ifndef TOOLS_COLLRUN_PLANNING_SOURCES_H
#define TOOLS_COLLRUN_PLANNING_SOURCES_H

#include "tools/collrun/planning/hostlist.h"
#include "tools/collrun/planning/options.h"
#include "tools/collrun/planning/suitability.h"

typedef struct host_source {
    const char *name;
    int priority;
    /* The option or environment variable that the source needs, or NULL. `read` gets its value. */
    const char *needs;
    void (*read)(hostlist *list, const char *value, const char *where);
} host_source;

extern const host_source host_sources[];
extern const int host_source_count;

suitability source_suitability(const host_source *source, const options *chosen);
const host_source *source_choose(const options *chosen);
hostlist source_read(const host_source *source, const options *chosen);

#endif
