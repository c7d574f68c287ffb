/* Allocates the temporary and scratch memory of running plans, mainly for the executor. A team
 * keeps one small spare block for its short calls. Longer calls share a few blocks that the process
 * keeps, so that memory does not grow with the number of teams. Any thread may use the process's
 * blocks, but only one at a time a team's spare. */
#ifndef RUNTIME_EXECUTION_PRIVATE_MEMORY_H
#define RUNTIME_EXECUTION_PRIVATE_MEMORY_H

#include "support/basics.h"

#define SHORT_PRIVATE_BYTES (16 * KIB)

/* Allocates a new block, which the caller must free or retire. Returns NULL if out of memory. */
char *private_memory_allocate(size_t bytes);
/* Take and return a block for one call. `spare` is where the team keeps its small block, which is
 * used if it is large enough. private_memory_take returns NULL if out of memory. */
char *private_memory_take(char **spare, size_t bytes);
void private_memory_return(char **spare, char *memory, size_t bytes);
/* Use this in place of returning or freeing the block of a failed call. The network may still read
 * a send from it, so it is kept until the job ends. */
void private_memory_retire(char *memory);
/* Frees a block. Accepts NULL. */
void private_memory_free(char *memory);
/* Frees the kept and the retired blocks, at the end of the job. */
void private_memory_free_kept(void);

#endif
