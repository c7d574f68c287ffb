/* collrun's command line. */
#ifndef TOOLS_COLLRUN_PLANNING_OPTIONS_H
#define TOOLS_COLLRUN_PLANNING_OPTIONS_H

#include "tools/collrun/planning/launch.h"

typedef struct options {
    launch job; /* so far without hosts; a program's ranks are 0 where -n was left out */
    const char *hosts, *hostfile, *launcher_exec;
    int ranks_per_host; /* 0: as the slots say */
    double timeout;     /* 0: none */
    bool label, verbose, dry_run, info;
} options;

/* Ends collrun on a bad line, and after --help and --version. */
options options_parse(char **arguments);
/* A whole number from `least` to MOST_RANKS, or -1. */
int count_parse(const char *text, int least);

#endif
