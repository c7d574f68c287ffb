/* A `launch` is the job as collrun has worked it out: its programs, hosts, placement and settings.
 * A "brief" is what a parent sends to a new proxy: the whole launch, the proxy's subtree of hosts,
 * and the parent's address. A brief holds the job's secret key, and only the same version of
 * collrun can read it. */
#ifndef TOOLS_COLLRUN_PLANNING_LAUNCH_H
#define TOOLS_COLLRUN_PLANNING_LAUNCH_H

#include "tools/collrun/base/buffer.h"
#include "tools/collrun/base/words.h"

enum { MOST_RANKS = 1 << 20, KEY_BYTES = 16 };

typedef enum map_rule { MAP_SLOT, MAP_NODE, MAP_PACKAGE, MAP_NUMA } map_rule;
typedef enum bind_rule { BIND_SHARE, BIND_CORE, BIND_PACKAGE, BIND_NUMA, BIND_NONE } bind_rule;

typedef struct program {
    int ranks;
    words command;
    words exports; /* NAME=VALUE; the last of a name wins */
    const char *folder;
} program;

typedef struct host {
    const char *name;
    const char *user; /* "" for the launcher's default */
} host;

typedef struct launch {
    int size;
    int *host_of; /* the host of each rank */
    /* Host 0 is where collrun runs, and is the only one that may have no ranks. */
    host *hosts;
    int host_count;
    program *programs; /* in the order of their ranks */
    int program_count;
    words environment;
    const char *preload; /* libraries for the ranks, as in LD_PRELOAD; or "" */
    map_rule map;
    bind_rule bind;
    const char *launcher, *collrun_path;
    words launcher_command;
    int fanout;
    int host_timeout_ms;
    int id;
    bool interactive; /* stdin and stdout are terminals */
    unsigned char key[KEY_BYTES];
    /* The key by which PSM and PSM2 tell jobs apart. Unlike `key`, it is shown to the ranks. */
    unsigned char fabric_key[KEY_BYTES];
} launch;

/* The hosts from `first` up to, but without, `end`. The proxy on the first starts those on the
 * others. */
typedef struct subtree {
    int first, end;
} subtree;

typedef struct brief {
    launch job;
    subtree hosts;
    int branch; /* the number, from 1, by which the parent knows this proxy */
    buffer parent_address;
} brief;

const program *program_of(const launch *job, int rank);
/* Lists the host's ranks in order, and returns their number. `ranks` may be NULL. */
int ranks_on(const launch *job, int host, int *ranks);

buffer brief_pack(const brief *orders);
/* Reads exactly one brief. Returns false if the file ends first. */
bool brief_read(int file, brief *orders);

#endif
