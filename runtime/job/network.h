/* Chooses what carries the job's messages, shared memory, UCX or the host MPI, and opens it. */
#ifndef RUNTIME_JOB_NETWORK_H
#define RUNTIME_JOB_NETWORK_H

#include "runtime/job/network_facts.h"
#include "runtime/job/state.h"

void network_survey(job *self, network_facts *mine);
/* All ranks call it together, with the facts of each. Sets the job's shim. */
coll_status network_open(job *self, const network_facts *all, const layout *world);
/* The same for the watchdogs' own shim, which is for the caller to close, also after a failure. */
coll_status network_open_control_channel(job *self, shim **opened);

#endif
