#include "mpi/calls/call.h"

#include "runtime/job/job.h"

call_settings all_calls;

int call_hand_to_host(const mpi_call *call, size_t bytes, const char *reason, bool leads)
{
    if (leads)
        job_count_host_call(collective_names[call->collective], bytes, reason, leads);
    return FOR_HOST;
}
