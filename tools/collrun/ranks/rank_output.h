/* Reads a rank's stdout and stderr, and passes them to the proxy's uplink in whole lines, so that
 * the output of several ranks does not mix within a line. The exceptions are very long lines, and
 * rank 0's prompts at a terminal. */
#ifndef TOOLS_COLLRUN_RANKS_RANK_OUTPUT_H
#define TOOLS_COLLRUN_RANKS_RANK_OUTPUT_H

#include "tools/collrun/ranks/rank.h"

/* A handler for events_watch, whose context is a `stream`. */
void stream_read(void *from);
/* Takes what is in the pipe now, though a rank's child may be adding more. */
void stream_drain(stream *from);
void stream_close(stream *from);

#endif
