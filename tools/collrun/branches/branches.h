/* A proxy's "branches" are the proxies right below it in the tree, each with its subtree of hosts.
 * This part starts them, tracks their state, and gives up on those that fail or fall silent. Only
 * the event loop in proxy.c calls it. */
#ifndef TOOLS_COLLRUN_BRANCHES_BRANCHES_H
#define TOOLS_COLLRUN_BRANCHES_BRANCHES_H

#include "tools/collrun/base/events.h"
#include "tools/collrun/control/barrier_count.h"
#include "tools/collrun/control/uplink.h"

typedef struct branches branches;

/* Starts the launchers. With `verbose` it prints their commands. */
branches *branches_start(const brief *orders, uplink *up, bool verbose);
/* Sends each branch its brief, with this proxy's address on the control channel. */
void branches_connect(branches *all, control_channel *control, buffer address);
void branches_watch(branches *all, events *round);
/* Acts on deadlines and broken connections, and asks for more output if there is room. */
void branches_tend(branches *all);
void branches_heartbeat(branches *all);
void branches_note_message(branches *all, int peer, message received);
/* Call for each child that has ended; one that is no launcher is ignored. */
void branches_note_exit(branches *all, pid_t process, int status);
/* Whether all have left, or have been given up. */
bool branches_are_closed(const branches *all);

void branches_send(branches *all, message content);
void branches_send_towards(branches *all, int host, message content);
void branches_end(branches *all, int signal);
void branches_dismiss(branches *all);

void branches_count(const branches *all, barrier_count *count);
void branches_release(branches *all, message pairs);

#endif
