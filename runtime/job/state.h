/* All that a job holds (see job.h). Only this folder sees the structure, and passes each other part
 * of the runtime what it needs. job.c has the only instance. */
#ifndef RUNTIME_JOB_STATE_H
#define RUNTIME_JOB_STATE_H

#include "runtime/job/host.h"
#include "runtime/state/team_state.h"
#include "transport/bootstrap/bootstrap.h"
#include "transport/shared_memory/directory.h"
#include "transport/shared_memory/heap_windows.h"

typedef struct job {
    bool running;
    bool has_containers; /* some machine has ranks in different namespaces */
    settings settings;
    policy policy;
    bootstrap bootstrap;
    job_host host;
    directory directory;
    const locality *localities; /* in the directory */
    pool pool;
    heap_windows heap_windows;
    memory_manager memory_manager;
    job_services services;
    coll_team *world;
    bool avoids_rdma; /* some rank may lock too little memory, and UCX_TLS does not insist */
    char transport_reason[MESSAGE_BYTES];
} job;

/* Notes that this rank has "deserted": it has left an exchange in which the other ranks go on
 * waiting, so it must take part in no further one. Returns `status`. */
static inline coll_status job_desert(job *self, coll_status status)
{
    self->services.has_deserted = true;
    return status;
}

#endif
