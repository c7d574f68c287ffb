/* A bootstrap is how a rank finds the others before libcoll can communicate by itself: it gives the
 * rank's number, the job's size, and an allgather of a few bytes. It comes from a launcher, from
 * the host MPI, or from the user's callback. runtime/job/ uses it when a job starts and ends, and
 * runtime/teams/ for a team that has no parent. Its gathers and `part` are collective, and
 * block. */
#ifndef TRANSPORT_BOOTSTRAP_BOOTSTRAP_H
#define TRANSPORT_BOOTSTRAP_BOOTSTRAP_H

#include "support/status.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct bootstrap {
    int rank, size;
    void *context;
    /* Gathers `bytes` from each rank into `all`, in rank order. Every rank must call it, with the
     * same length. */
    coll_status (*allgather)(void *context, const void *mine, void *all, size_t bytes);
    /* Tells the launcher that this rank is ending normally, and frees the context. May be NULL. */
    void (*close)(void *context);
    /* An allgather whose result only some ranks receive, so that a node needs one copy of it. Every
     * rank calls choose_receivers once to say whether it will receive; rank 0 must. The other ranks
     * then pass NULL for `all` to gather_to_receivers. Either function may be NULL. */
    coll_status (*choose_receivers)(void *context, bool receives);
    coll_status (*gather_to_receivers)(void *context, const void *mine, void *all, size_t bytes);
    /* A barrier for the job's end, which sleeps while it waits. It replaces each value by its
     * maximum over all ranks. NULL if the caller should use the allgather instead. */
    coll_status (*part)(void *context, uint32_t *values, int count);
    /* Asks the launcher to end the whole job. NULL if it is enough for this process to exit. */
    void (*abort)(void *context);
} bootstrap;

/* Makes a bootstrap from the allgather that the user gave to coll_init_with. */
coll_status bootstrap_from_callback(int rank, int size, coll_allgather_function *allgather,
                                    void *context, bootstrap *opened);

#endif
