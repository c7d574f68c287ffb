#include "heap/process_heap.h"

#include <dlfcn.h>
#include <stdlib.h>

#define TEXT_OF(name) #name
#define NAME_OF(macro) TEXT_OF(macro)

static shared_heap own;

shared_heap *process_heap(void)
{
    static _Atomic(shared_heap *) found;
    if (!found) {
        shared_heap *preloaded = dlsym(RTLD_DEFAULT, NAME_OF(PRELOADED_HEAP));
        found = preloaded ? preloaded : &own;
    }
    return found;
}

bool process_heap_is_preloaded(void)
{
    return process_heap() != &own;
}

/* This makes a test allocation, because another allocator may be preloaded in front of
 * libcoll_heap.so. */
bool process_heap_serves_malloc(void)
{
    void *volatile block = process_heap_is_preloaded() ? malloc(SHORTEST_SHARED_BLOCK) : NULL;
    bool is_shared = heap_holds(process_heap(), block);
    free(block);
    return is_shared;
}
