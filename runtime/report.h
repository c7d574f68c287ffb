/* COLL_REPORT: what was called, what ran it and why. */
#ifndef RUNTIME_REPORT_H
#define RUNTIME_REPORT_H

#include "support/basics.h"
#include "support/status.h"

/* Counts a call that the MPI layer gave to the host without asking the runtime. `name` is the
 * collective's, such as "allreduce" or "neighbor_alltoall". A call counts once, on the rank that
 * passes `leads`. Does nothing when there is no report. */
void report_host_call(const char *name, size_t bytes, const char *reason, bool leads);

/* The row that counts such calls until report_clear(); NULL without memory. */
struct report_row *report_row_for(const char *name, size_t bytes, const char *algorithm_text,
                                  const char *why);
void report_count(struct report_row *row, double seconds, bool leads);
/* All ranks call it together, and rank 0 writes. */
coll_status report_write(coll_team *world);
void report_clear(void);

#endif
