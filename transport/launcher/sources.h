/* Where hosts come from: the command line, a resource manager's allocation, or this machine. */
#ifndef TRANSPORT_LAUNCHER_SOURCES_H
#define TRANSPORT_LAUNCHER_SOURCES_H

#include "transport/launcher/hostlist.h"
#include "transport/launcher/offer.h"
#include "transport/launcher/options.h"

typedef struct host_source {
    const char *name;
    int priority;
    /* The option or variable that it needs, and its value or NULL. */
    const char *needs;
    void (*read)(hostlist *list, const char *value, const char *where);
} host_source;

extern const host_source host_sources[];
extern const int host_source_count;

offer source_offer(const host_source *source, const options *chosen);
const host_source *source_choose(const options *chosen);
hostlist source_read(const host_source *source, const options *chosen);

#endif
