/* The "job" is what a process holds between libcoll's start and its end: settings, tuning rules,
 * the shim, the pool and the world team. coll_init and the MPI layer start it, and they and the
 * tools query it here. A process has one job at a time. No other thread may be in libcoll while it
 * starts or finishes; in between, any thread may query it. */
#ifndef RUNTIME_JOB_JOB_H
#define RUNTIME_JOB_JOB_H

#include "runtime/job/host.h"
#include "topology/locality.h"
#include "transport/bootstrap/bootstrap.h"

/* Starts the job. It is collective, and all ranks succeed or all fail with the same message, which
 * is not printed. `host` is NULL without an MPI. The job takes the bootstrap over, and uses it
 * until it finishes. */
coll_status job_start(const bootstrap *start, const job_host *host, coll_team **world);

/* Writes the report and ends the running job. It is collective. */
coll_status job_finish(void);

/* Whether this rank, for lack of memory, has left an exchange in which the others still wait. Only
 * aborting the job releases them. This may also be called after a failed start, and after the
 * end. */
bool job_is_out_of_step(void);

const settings *job_settings(void);
const shim *job_shim(void);
/* Why the host carries the messages, or why TCP is used in place of RDMA; otherwise empty. */
const char *job_transport_reason(void);
/* The tuning rules and the cost model's figures. Tools may change them. */
struct policy *job_policy(void);
/* Where a rank of the job runs. */
const locality *job_locality(int rank);
bool job_is_running(void);
/* NULL unless a job is running. */
const coll_team *job_world(void);

/* Calls team_create (runtime/teams/team_making.h) for this job. */
coll_status job_create_team(const int *job_ranks, const bootstrap *members, coll_team **made);

/* Counts the messages that this rank's collectives have sent and received through the shim. */
typedef struct traffic {
    uint64_t messages_sent, messages_received, bytes_sent;
} traffic;
traffic job_traffic(void);

#endif
