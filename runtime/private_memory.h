/* The stage and scratch of running plans. Each team keeps a little for its short calls. Longer ones
 * share one block that the process keeps, so that memory does not grow with the number of teams. */
#ifndef RUNTIME_PRIVATE_MEMORY_H
#define RUNTIME_PRIVATE_MEMORY_H

#include "support/basics.h"
#include "support/status.h"

#define TEAM_PRIVATE_BYTES (16 * KIB)

/* NULL without memory. More than TEAM_PRIVATE_BYTES must be returned. */
char *private_memory_for(coll_team *team, size_t bytes);
/* Takes NULL too. */
void private_memory_return(char *memory);
/* Instead, for a failed call: the network may read a send from it until the job's end. */
void private_memory_retire(char *memory);
void private_memory_free(void);

#endif
