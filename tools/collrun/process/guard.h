/* Makes sure that no process outlives the job. On each host, the process that was started becomes
 * the "guard" and forks the proxy, and both adopt orphans. Whichever of the two outlives the other
 * kills everything below it, so no single SIGKILL leaves a rank behind. The header also has the
 * helpers with which a proxy starts its children. */
#ifndef TOOLS_COLLRUN_PROCESS_GUARD_H
#define TOOLS_COLLRUN_PROCESS_GUARD_H

#include "support/text/text.h"
#include "tools/collrun/base/buffer.h"

#include <signal.h>

/* How long ranks have between being told to end and being killed. */
enum { GRACE_SECONDS = 3 };
/* The proxy gets this signal when its guard dies. */
enum { GUARD_DIED = SIGPWR };

/* Returns in both processes, as fork does. The guard forwards its signals to the proxy, which reads
 * them, SIGCHLD and GUARD_DIED from the signalfd that proxy_signals() returns. */
pid_t fork_proxy(void);
int proxy_signals(void);
bool signal_ends_job(int signal);
/* In the guard: whether the job was signalled to end so long ago that output may be dropped. */
bool guard_grace_is_over(void);
/* Waits for the proxy, kills what it left, and returns its exit status. */
int guard_wait(void);

/* In a proxy's new child: gives it a process group, default signals, and these three streams. */
void become_child(const int streams[3]);
void kill_descendants(void);

/* "exited with status 7" or "was killed by SIGSEGV", from a status of wait(). */
phrase ending_text(int status);
phrase signal_text(int signal);
void close_file(int *file);
/* A pipe whose end number `ours` does not block. */
bool open_pipe(int ends[2], int ours);

#endif
