/* Allocates short-lived arrays with an entry for each rank, for the allgathers that start a job or
 * make a team. A large array comes from mmap, because malloc would keep its memory for good, in
 * every process of the node. Free an array with the size that it was allocated with. */
#ifndef SUPPORT_SYSTEM_PASSING_ARRAY_H
#define SUPPORT_SYSTEM_PASSING_ARRAY_H

#include "support/basics.h"

#include <stdlib.h>
#include <sys/mman.h>

#define LEAST_MAPPED_ARRAY (128 * KIB)

/* Returns uninitialised memory, or NULL. */
static inline void *passing_array_take(size_t bytes)
{
    if (bytes < LEAST_MAPPED_ARRAY)
        return malloc(bytes);
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

/* `memory` may be NULL. */
static inline void passing_array_free(void *memory, size_t bytes)
{
    if (bytes < LEAST_MAPPED_ARRAY)
        free(memory);
    else if (memory)
        munmap(memory, bytes);
}

#endif
