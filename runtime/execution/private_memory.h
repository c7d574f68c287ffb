/* The temporary and scratch spaces of running plans. A team keeps a little for its short calls.
 * Longer ones share a few blocks that the process keeps, so that memory does not grow with the
 * teams. */
#ifndef RUNTIME_EXECUTION_PRIVATE_MEMORY_H
#define RUNTIME_EXECUTION_PRIVATE_MEMORY_H

#include "support/basics.h"

#define SHORT_PRIVATE_BYTES (16 * KIB)

/* A block of its own, to retire or free. NULL without memory. */
char *private_memory_allocate(size_t bytes);
/* These two use the team's spare memory where that is enough. NULL without memory. */
char *private_memory_take(char **spare, size_t bytes);
void private_memory_return(char **spare, char *memory, size_t bytes);
/* Instead, for a failed call: the network may read a send from it until the job's end. */
void private_memory_retire(char *memory);
/* Takes NULL too. */
void private_memory_free(char *memory);
/* At the job's end. */
void private_memory_free_kept(void);

#endif
