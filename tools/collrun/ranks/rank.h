/* One rank's process, as its proxy sees it. ranks.c owns these structures, and the rank_*.c files
 * work on them, all from the proxy's event loop. */
#ifndef TOOLS_COLLRUN_RANKS_RANK_H
#define TOOLS_COLLRUN_RANKS_RANK_H

#include "tools/collrun/control/uplink.h"
#include "tools/collrun/ranks/pmi_server.h"

enum { LONGEST_LINE = 1 << 20 };

typedef struct stream {
    struct rank *writer;
    int file, number;
    buffer unfinished;
} stream;

typedef struct rank {
    const launch *job;
    pmi_server *pmi;
    uplink *up;
    int number;
    pid_t process; /* 0 once it has ended */
    stream streams[2];
    int link; /* the proxy's end of the rank's PMI socket */
    buffer requests, replies;
    bool awaits_first_fence; /* it has joined through PMIx, and Open MPI goes on to a fence */
    bool joined, left, waits, aborted;
} rank;

#endif
