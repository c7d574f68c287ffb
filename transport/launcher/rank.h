/* One rank's process, as its proxy sees it. */
#ifndef TRANSPORT_LAUNCHER_RANK_H
#define TRANSPORT_LAUNCHER_RANK_H

#include "transport/launcher/proxy.h"

#include <hwloc.h>

enum { LONGEST_LINE = 1 << 20 };

typedef struct stream {
    struct rank *writer;
    int file, number;
    buffer unfinished;
} stream;

typedef struct rank {
    proxy *owner;
    int number;
    pid_t process; /* 0 once it has ended */
    stream streams[2];
    int link; /* for PMI */
    buffer requests, replies;
    bool joined, left, waits, aborted;
} rank;

/* `processors` may be NULL. Rank 0 leaves the pipe to its stdin in `input`. */
bool rank_start(rank *child, int local_rank, int local_ranks, hwloc_const_cpuset_t processors,
                int *input);
/* For a child's last words, if it could not become the program. */
void rank_report_unstarted(const rank *child, const char *news);

/* These three are handlers for events_watch. */
void stream_read(void *from);
void rank_read_requests(void *context);
void rank_write_replies(void *context);

/* Takes what is in the pipe now, though a rank's child may be adding more. */
void stream_drain(stream *from);
void stream_close(stream *from);

void rank_report(const rank *culprit, failure_kind kind, int status, const char *what);
/* Reports the exit if it is a failure. */
void rank_judge_exit(const rank *ended, int status);

#endif
