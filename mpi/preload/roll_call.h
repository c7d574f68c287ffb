/* The "roll call" tells a rank which of its neighbours, in a binary tree over the job's ranks, have
 * libcoll. It goes through the process manager and sends no MPI message, because the program on a
 * rank without libcoll could receive one. lifetime.c runs it around the host's init, and presence.h
 * then settles the answer for the whole job. */
#ifndef MPI_PRELOAD_ROLL_CALL_H
#define MPI_PRELOAD_ROLL_CALL_H

#include "mpi/preload/job_store.h"

#include <limits.h>

enum { NO_RANK = INT_MAX, CHILDREN = 2 };

typedef struct roll {
    announcement own; /* the other fields are valid only if this rank is announced */
    /* The neighbours with which this rank exchanges messages, or NO_RANK. Each neighbour has this
     * rank in its own list too. */
    int parent, children[CHILDREN];
    int absent;     /* the lowest rank that this one found to lack libcoll, or NO_RANK */
    bool is_lowest; /* no lower rank has libcoll */
} roll;

/* Call roll_call_begin and roll_call_end, on one thread, around each call that may be the host's
 * first init. Pairs may nest. Only the first pair acts, unless it found no store and the next is
 * for MPI_Init. */
void roll_call_begin(bool is_for_session);
/* If `bars_messages` is true for the job's size, every rank looks all others up in the store, and
 * so needs no neighbours. */
void roll_call_end(bool (*bars_messages)(int size));

const roll *roll_call_result(void);

/* A barrier of the whole job through the process manager, which does not poll the host. All ranks
 * must have libcoll, and no other thread may be in the host. While it waits, it calls
 * `each_second`. Returns false, on all ranks alike, if the process manager offers no such barrier.
 */
bool roll_call_barrier(void (*each_second)(void));

#endif
