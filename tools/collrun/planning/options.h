/* Parses collrun's command line, for main.c. The result has the job's programs and settings;
 * sources.h, placement.h and launchers.h then add its hosts, ranks and launcher. It points into the
 * arguments, which must stay valid. */
#ifndef TOOLS_COLLRUN_PLANNING_OPTIONS_H
#define TOOLS_COLLRUN_PLANNING_OPTIONS_H

#include "tools/collrun/planning/launch.h"

typedef struct options {
    launch job; /* has no hosts yet; a program's ranks are 0 if -n was left out */
    const char *hosts, *hostfile, *launcher_exec;
    int ranks_per_host; /* 0 to go by the hosts' slots */
    double timeout;     /* in seconds; 0 for none */
    bool label, verbose, dry_run, info;
} options;

/* Ends collrun on a bad line, and after --help and --version. */
options options_parse(char **arguments);
/* A whole number from `least` to MOST_RANKS, or -1. */
int count_parse(const char *text, int least);

#endif
