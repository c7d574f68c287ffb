/* All the ranks of one host. rank.h has each one's part. */
#ifndef TOOLS_COLLRUN_RANKS_RANKS_H
#define TOOLS_COLLRUN_RANKS_RANKS_H

#include "tools/collrun/base/events.h"
#include "tools/collrun/control/barrier_count.h"
#include "tools/collrun/control/uplink.h"
#include "tools/collrun/ranks/pmi_server.h"

typedef struct ranks ranks;

/* Must come before UCX starts its thread. */
ranks *ranks_start(const launch *job, int host, pmi_server *pmi, uplink *up);
void ranks_watch(ranks *all, events *round);
/* Acts on deadlines. */
void ranks_tend(ranks *all);
/* The process need not be a rank. */
void ranks_note_exit(ranks *all, pid_t process, int status);
/* Whether all have ended, and their output has been taken. */
bool ranks_are_finished(const ranks *all);

/* Input for rank 0; no bytes at its end. */
void ranks_feed(ranks *all, const void *data, size_t bytes);
void ranks_signal(ranks *all, int signal);
/* Signals them, and kills those that outlast the grace. */
void ranks_end(ranks *all, int signal);

void ranks_count(const ranks *all, barrier_count *count);
void ranks_release(ranks *all, const char *pairs, size_t bytes);

#endif
