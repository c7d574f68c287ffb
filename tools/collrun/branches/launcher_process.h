/* Runs one launcher process, such as ssh or srun, for branches.c. It gets the brief
 * (planning/launch.h) to the new proxies, through the launcher's stdin or in a ticket file, and
 * collects what the launcher prints. The event loop holds pointers to the structure, so it must not
 * move. */
#ifndef TOOLS_COLLRUN_BRANCHES_LAUNCHER_PROCESS_H
#define TOOLS_COLLRUN_BRANCHES_LAUNCHER_PROCESS_H

#include "tools/collrun/base/events.h"
#include "tools/collrun/control/uplink.h"

typedef struct launcher_process {
    const launch *job;
    uplink *up;
    bool verbose;
    subtree hosts; /* the hosts on which it starts proxies */
    pid_t pid;     /* 0 once it has ended, or if the user starts the proxy by hand */
    int lifeline;  /* its stdin: the proxies leave when that closes */
    int output;    /* its stdout and stderr */
    buffer unsent, said;
    char *ticket;
    /* Until a proxy has answered, the launcher's output is held back to explain a failure. */
    bool answered;
} launcher_process;

/* Starts the launcher, unless that has to wait for its ticket. */
void launcher_process_open(launcher_process *self, const launch *job, uplink *up, bool verbose,
                           subtree hosts);
void launcher_process_brief(launcher_process *self, const brief *orders);
void launcher_process_watch(launcher_process *self, events *round);
void launcher_process_note_answer(launcher_process *self);
void launcher_process_close(launcher_process *self);
/* The last line that the launcher has printed, or "". Earlier lines go to the job's output. */
const char *launcher_process_last_line(launcher_process *self);

#endif
