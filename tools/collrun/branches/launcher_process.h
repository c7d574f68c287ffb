/* A launcher's process, such as ssh, and how the brief gets through it to the proxies. */
#ifndef TOOLS_COLLRUN_BRANCHES_LAUNCHER_PROCESS_H
#define TOOLS_COLLRUN_BRANCHES_LAUNCHER_PROCESS_H

#include "tools/collrun/base/events.h"
#include "tools/collrun/control/uplink.h"

typedef struct launcher_process {
    const launch *job;
    uplink *up;
    bool verbose;
    subtree hosts; /* that it starts proxies on */
    pid_t pid;     /* 0 once it has ended, and where the user is the launcher */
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
/* The last line that the launcher has said, or "". Earlier ones go to the output. */
const char *launcher_process_last_line(launcher_process *self);

#endif
