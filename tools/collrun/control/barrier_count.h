/* Counts who waits in the PMI barrier, as one proxy sees it: each of its ranks and branches is one
 * member. proxy.c has ranks.c and branches.c add to a fresh count in each round of its loop. */
#ifndef TOOLS_COLLRUN_CONTROL_BARRIER_COUNT_H
#define TOOLS_COLLRUN_CONTROL_BARRIER_COUNT_H

typedef struct barrier_count {
    int members, waiting;
    /* Ranks that may be waiting, since PMIx reports a fence only once all have entered it. */
    int arriving;
    int absent_rank; /* a rank that has ended and so can never arrive, or -1 */
} barrier_count;

#endif
