/* coll_alloc and coll_free. Long blocks come from the shared heap (heap/heap.h) if possible, and
 * all others from the C library. */
#include "heap/process_heap.h"

#include <coll/coll.h>
#include <stdlib.h>

void *coll_alloc(size_t bytes)
{
    void *memory = bytes >= SHORTEST_SHARED_BLOCK
                       ? heap_allocate(process_heap(), bytes, CACHE_LINE, false)
                       : NULL;
    return memory || posix_memalign(&memory, CACHE_LINE, larger(bytes, 1)) == 0 ? memory : NULL;
}

void coll_free(void *memory)
{
    if (heap_holds(process_heap(), memory))
        heap_free(process_heap(), memory);
    else
        free(memory);
}
