/* The process's share of the job: settings, rules, transport and pool. There is one at a time. */
#ifndef RUNTIME_JOB_H
#define RUNTIME_JOB_H

#include "support/settings.h"
#include "topology/locality.h"
#include "transport/bootstrap/bootstrap.h"
#include "transport/network/interfaces.h"
#include "transport/network/shim.h"

/* What the MPI layer lends to the runtime. */
typedef struct job_host {
    /* Lets the host's own messages move. Called by threads of the program, never the helper.
     * Returns whether the host has yielded the core if it found nothing to do. */
    bool (*progress)(bool may_yield);
    wait_mode wait; /* how the host was told to wait */
    /* All ranks call it together, if the host is to carry the messages. */
    coll_status (*open_shim)(shim **opened);
    bool fabric_needs_host;      /* this node has a fabric that UCX does not drive */
    interface_filter interfaces; /* those that the host was told to use */
    const char *site_table;      /* rules between the user's and the built-in ones, or NULL */
} job_host;

/* Every rank calls it, and all succeed or all fail with the same message, which is not printed.
 * host is NULL without an MPI. The job takes the bootstrap over, and uses it until it finishes.
 * coll_finalize() writes the report and ends the job. */
coll_status job_start(const bootstrap *start, const job_host *host, coll_team **world);

/* Whether this rank, for lack of memory, has left a trade in which the others still wait. Only
 * ending the job frees them. It may be asked after a failed start, and after the end. */
bool job_is_out_of_step(void);

const settings *job_settings(void);
const shim *job_shim(void);
/* Of a rank in the job. */
const locality *job_locality(int rank);

/* What this rank has given to the shim, and asked of it. */
typedef struct traffic {
    uint64_t messages_sent, messages_received, bytes_sent;
} traffic;
traffic job_traffic(void);

#endif
