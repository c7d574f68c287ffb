/* The "host" is the MPI library that libcoll is preloaded behind. The MPI layer describes it to
 * job_start in this structure, so that the runtime itself needs no MPI. The job keeps a copy. A
 * "native" job, which coll_init starts, has no host. */
#ifndef RUNTIME_JOB_HOST_H
#define RUNTIME_JOB_HOST_H

#include "runtime/waiting/backoff.h"
#include "transport/network/interfaces.h"

typedef struct job_host {
    const char *name;      /* the MPI library and its version, for the report */
    host_poller *progress; /* called by threads of the program, never the helper */
    wait_mode wait;        /* how the host was told to wait */
    /* Opens a shim over the host, if that is to carry libcoll's messages. It is collective. */
    coll_status (*open_shim)(shim **opened);
    bool bars_threads;           /* the program may call its MPI from one thread at a time only */
    bool fabric_needs_host;      /* this node has a fabric that UCX does not drive */
    interface_filter interfaces; /* the network interfaces that the host was told to use */
    const char *site_table;      /* rules that come after the user's, or NULL */
} job_host;

#endif
