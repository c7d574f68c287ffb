/* The "launchers": the ways to start a proxy on another host, such as ssh and srun. main.c chooses
 * one for the job, and each proxy gets from here the shape of the tree below it and the commands
 * that start it. Nothing here runs a command; branches/launcher_process.h does. */
#ifndef TOOLS_COLLRUN_PLANNING_LAUNCHERS_H
#define TOOLS_COLLRUN_PLANNING_LAUNCHERS_H

#include "tools/collrun/planning/options.h"
#include "tools/collrun/planning/suitability.h"

/* How the brief reaches a new proxy. */
typedef enum delivery {
    BY_STDIN, /* a command for each host, whose stdin carries the brief and then stays open */
    BY_SHARED_STDIN, /* one command for all hosts, which copies its stdin to each */
    /* No stdin gets through, so the brief is a "ticket": a file that only the user can read. */
    BY_TICKET
} delivery;

typedef struct launcher {
    const char *name;
    const char *tool;       /* the command that it runs, or NULL if it needs none */
    const char *allocation; /* the variable that is set inside the resource manager's jobs */
    int priority;           /* the highest wins; 0 means only when asked for */
    delivery delivery;
    bool branches_out; /* its proxies can start further ones */
    /* Adds what follows the tool, to start proxies on these hosts. */
    void (*add_arguments)(words *command, const launch *job, subtree hosts, const char *ticket);
} launcher;

extern const launcher launchers[];
extern const int launcher_count;

/* Ends collrun if no launcher has this name. */
const launcher *launcher_named(const char *name);
suitability launcher_suitability(const launcher *way, const options *chosen);
/* The best launcher, or NULL if none can start the job. */
const launcher *launcher_choose(const options *chosen);
/* Enters the launcher in the job, and settles which ranks collrun starts without it. */
void launcher_adopt(const launcher *way, options *chosen);

/* The subtrees right below a subtree's first host. */
int branch_count(const launch *job, subtree hosts);
subtree branch_hosts(const launch *job, subtree hosts, int index);
/* The command that starts a proxy on each of the hosts. */
words launcher_command(const launch *job, subtree hosts, const char *ticket);

#endif
