/* What the MPI layer lends to the runtime. */
#ifndef RUNTIME_JOB_HOST_H
#define RUNTIME_JOB_HOST_H

#include "runtime/waiting/backoff.h"
#include "transport/network/interfaces.h"

typedef struct job_host {
    const char *name;      /* the MPI library and its version, for the report */
    host_poller *progress; /* called by threads of the program, never the helper */
    wait_mode wait;        /* how the host was told to wait */
    /* All ranks call it together, if the host is to carry the messages. */
    coll_status (*open_shim)(shim **opened);
    bool bars_threads;           /* the program may call its MPI from one thread at a time only */
    bool fabric_needs_host;      /* this node has a fabric that UCX does not drive */
    interface_filter interfaces; /* those that the host was told to use */
    const char *site_table;      /* rules that come after the user's, or NULL */
} job_host;

#endif
