/* The process's share of the job: settings, rules, transport and pool. There is one at a time. */
#ifndef RUNTIME_JOB_JOB_H
#define RUNTIME_JOB_JOB_H

#include "runtime/job/host.h"
#include "topology/locality.h"
#include "transport/bootstrap/bootstrap.h"

/* Every rank calls it, and all succeed or all fail with the same message, which is not printed.
 * host is NULL without an MPI. The job takes the bootstrap over, and uses it until it finishes. */
coll_status job_start(const bootstrap *start, const job_host *host, coll_team **world);

/* Writes the report and ends a job that is running. */
coll_status job_finish(void);

/* Whether this rank, for lack of memory, has left a trade in which the others still wait. Only
 * ending the job frees them. It may be asked after a failed start, and after the end. */
bool job_is_out_of_step(void);

const settings *job_settings(void);
const shim *job_shim(void);
/* Why the host carries the messages, or TCP in place of RDMA; otherwise empty. */
const char *job_transport_reason(void);
/* For tools, which may also change its figures. */
struct policy *job_policy(void);
/* Of a rank in the job. */
const locality *job_locality(int rank);
bool job_is_running(void);
/* NULL unless a job is running. */
const coll_team *job_world(void);

/* As team_create of teams/team_making.h, in this job. */
coll_status job_create_team(const int *job_ranks, const bootstrap *members, coll_team **made);

/* What this rank has given to the shim, and asked of it. */
typedef struct traffic {
    uint64_t messages_sent, messages_received, bytes_sent;
} traffic;
traffic job_traffic(void);

#endif
