/* The console copies collrun's stdin to the root proxy, and the job's output to stdout and stderr.
 * It runs in the guard process (guard.h) and not in the proxy, so that a pager or a stopped
 * terminal never holds up the supervision of the job. */
#ifndef TOOLS_COLLRUN_PROCESS_CONSOLE_H
#define TOOLS_COLLRUN_PROCESS_CONSOLE_H

#include "tools/collrun/base/buffer.h"

/* Output travels as records, which proxies pass on unread. */
enum { NO_RANK = -1 }; /* for output of collrun and its launchers */
void record_add(buffer *records, int rank, int stream, const char *text, size_t bytes);

/* Copies stdin to `input`, and the records from `output` to stdout and stderr, until these end.
 * Returns 0, or the status for collrun if they could not be written. */
int console_serve(int input, int output, bool label);

#endif
