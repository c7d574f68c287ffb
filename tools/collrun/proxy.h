/* A proxy runs one host's ranks and starts the proxies below it. What it tells its parent is summed
 * up for its whole subtree. The one on collrun's host is the root: it has the console for a parent,
 * and decides when a failure ends the job. */
#ifndef TOOLS_COLLRUN_PROXY_H
#define TOOLS_COLLRUN_PROXY_H

#include "tools/collrun/planning/options.h"

_Noreturn void proxy_run_root(const options *chosen, int input, int output);
/* `lifeline` is the pipe that the brief came through, whose end makes the proxy leave; or -1 if the
 * brief came as a ticket. */
_Noreturn void proxy_run(const brief *orders, int lifeline);

#endif
