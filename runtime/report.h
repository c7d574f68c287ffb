/* COLL_REPORT: what was called, what ran it and why. */
#ifndef RUNTIME_REPORT_H
#define RUNTIME_REPORT_H

#include "algorithms/collective.h"

/* Counts a call that the MPI layer gave to the host without asking the runtime. `name` is the
 * collective's, such as "allreduce" or "neighbor_alltoall". A call counts once, on the rank that
 * passes `leads`. Does nothing when there is no report. */
void report_host_call(const char *name, size_t bytes, const char *reason, bool leads);

#endif
