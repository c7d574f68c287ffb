/* Passes a rank's output on in whole lines. */
#ifndef TOOLS_COLLRUN_RANKS_RANK_OUTPUT_H
#define TOOLS_COLLRUN_RANKS_RANK_OUTPUT_H

#include "tools/collrun/ranks/rank.h"

/* A handler for events_watch. */
void stream_read(void *from);
/* Takes what is in the pipe now, though a rank's child may be adding more. */
void stream_drain(stream *from);
void stream_close(stream *from);

#endif
