/* How many wait in the PMI barrier, as one proxy counts: each of its ranks and branches is one
 * member. */
#ifndef TOOLS_COLLRUN_CONTROL_BARRIER_COUNT_H
#define TOOLS_COLLRUN_CONTROL_BARRIER_COUNT_H

typedef struct barrier_count {
    int members, waiting;
    int arriving; /* ranks that may be waiting, since PMIx tells of a fence only once all are in it
                   */
    int absent_rank; /* one that has ended and so can never come, or -1 */
} barrier_count;

#endif
