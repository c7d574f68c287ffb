/* Chooses what carries the job's messages, and opens it: inboxes in shared memory, UCX, or the host
 * MPI. Only job_start.c calls this. All ranks decide from the same facts, and so choose alike.
 * docs/reference/network.md describes the choice. */
#ifndef RUNTIME_JOB_NETWORK_H
#define RUNTIME_JOB_NETWORK_H

#include "runtime/job/network_facts.h"
#include "runtime/job/state.h"

/* Collects this rank's facts, without communication. */
void network_survey(job *self, network_facts *mine);
/* Opens the job's shim. It is collective, and `all` has the facts of each rank. */
coll_status network_open(job *self, const network_facts *all, const layout *world);
/* Opens the shim for the watchdogs' control channel, or gives the job's own if that uses inboxes.
 * It is collective. *opened is valid only on success. */
coll_status network_open_control_channel(job *self, shim **opened);

#endif
