/* collrun runs one "proxy" process on each host, and the proxies form a tree. A proxy runs its
 * host's ranks and starts the proxies below it, and what it tells its parent is summed up for its
 * whole subtree. The proxy on collrun's own host is the root: its parent is the console, and it
 * decides when a failure ends the job. main.c calls one of these functions in the child of
 * fork_proxy. */
#ifndef TOOLS_COLLRUN_PROXY_H
#define TOOLS_COLLRUN_PROXY_H

#include "tools/collrun/planning/options.h"

_Noreturn void proxy_run_root(const options *chosen, int input, int output);
/* Runs a proxy other than the root. `lifeline` is the pipe that the brief came through; the proxy
 * leaves when that closes. It is -1 if the brief came as a ticket. */
_Noreturn void proxy_run(const brief *orders, int lifeline);

#endif
