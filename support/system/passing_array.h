/* Memory for an entry from each rank, which is needed only for a moment. In a large job it bypasses
 * malloc, which would keep it for good, in every process of the node. */
#ifndef SUPPORT_SYSTEM_PASSING_ARRAY_H
#define SUPPORT_SYSTEM_PASSING_ARRAY_H

#include "support/basics.h"

#include <stdlib.h>
#include <sys/mman.h>

#define LEAST_MAPPED_ARRAY (128 * KIB)

/* NULL without memory. */
static inline void *passing_array_take(size_t bytes)
{
    if (bytes < LEAST_MAPPED_ARRAY)
        return malloc(bytes);
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

/* Takes NULL too. */
static inline void passing_array_free(void *memory, size_t bytes)
{
    if (bytes < LEAST_MAPPED_ARRAY)
        free(memory);
    else if (memory)
        munmap(memory, bytes);
}

#endif
