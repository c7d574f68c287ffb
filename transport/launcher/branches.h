/* The proxies right below this one: starting them, hearing from them, and giving them up. */
#ifndef TRANSPORT_LAUNCHER_BRANCHES_H
#define TRANSPORT_LAUNCHER_BRANCHES_H

#include "transport/launcher/attendance.h"
#include "transport/launcher/proxy.h"

typedef struct branches branches;

/* Starts the launchers. */
branches *branches_start(proxy *owner);
/* Opens the owner's mail unless the job has one host, greets its parent, and briefs the branches.
 */
void branches_connect(branches *all);
void branches_watch(branches *all, events *round);
/* Acts on deadlines and broken connections, and asks for more output if there is room. */
void branches_tend(branches *all);
void branches_pulse(branches *all);
void branches_note_letter(branches *all, int peer, letter received);
/* The process need not be a launcher. */
void branches_note_exit(branches *all, pid_t process, int status);
/* Whether all have left, or have been given up. */
bool branches_are_closed(const branches *all);

void branches_send(branches *all, letter content);
void branches_send_towards(branches *all, int host, letter content);
void branches_end(branches *all, int signal);
void branches_dismiss(branches *all);

void branches_count(const branches *all, attendance *count);
void branches_release(branches *all, letter pairs);

#endif
