/* Supervises all the ranks of one host: starts them, passes on their input, output and signals, and
 * judges their exits. Only the event loop in proxy.c calls it. rank.h has the state of each
 * rank. */
#ifndef TOOLS_COLLRUN_RANKS_RANKS_H
#define TOOLS_COLLRUN_RANKS_RANKS_H

#include "tools/collrun/base/events.h"
#include "tools/collrun/control/barrier_count.h"
#include "tools/collrun/control/uplink.h"
#include "tools/collrun/ranks/pmi_server.h"

typedef struct ranks ranks;

/* Starts the host's ranks. This must happen before UCX starts its thread. */
ranks *ranks_start(const launch *job, int host, pmi_server *pmi, uplink *up);
void ranks_watch(ranks *all, events *round);
/* Acts on deadlines. */
void ranks_tend(ranks *all);
/* Call for each child that has ended; one that is no rank is ignored. */
void ranks_note_exit(ranks *all, pid_t process, int status);
/* Whether all have ended, and their output has been taken. */
bool ranks_are_finished(const ranks *all);

/* Queues input for rank 0. Passing no bytes closes its stdin. */
void ranks_feed(ranks *all, const void *data, size_t bytes);
void ranks_signal(ranks *all, int signal);
/* Signals the ranks, and kills those that outlast the grace period. */
void ranks_end(ranks *all, int signal);

void ranks_count(const ranks *all, barrier_count *count);
void ranks_release(ranks *all, const char *pairs, size_t bytes);

#endif
