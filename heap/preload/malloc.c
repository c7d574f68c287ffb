/* libcoll_heap.so: the malloc family, with long blocks from the shared heap. All else goes to the
 * allocator behind it, which is the C library's unless another is preloaded. */

#include "heap/heap.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))

EXPORT shared_heap PRELOADED_HEAP;
#define heap (&PRELOADED_HEAP)

static struct {
    __typeof__(&malloc) malloc;
    __typeof__(&calloc) calloc;
    __typeof__(&realloc) realloc;
    __typeof__(&posix_memalign) posix_memalign;
    __typeof__(&memalign) memalign;
    __typeof__(&malloc_usable_size) malloc_usable_size;
    __typeof__(&free) free;
} next;

/* Looks up the next allocator's functions. The first call comes before the process has threads.
 * dlsym may itself allocate; that allocation fails here, which dlsym tolerates. */
static NEVER_INLINE bool find_next(void)
{
    static bool is_looking;
    if (is_looking)
        return false;
    is_looking = true;
#define FIND(name) next.name = (__typeof__(next.name))dlsym(RTLD_NEXT, #name)
    FIND(malloc);
    FIND(calloc);
    FIND(realloc);
    FIND(posix_memalign);
    FIND(memalign);
    FIND(malloc_usable_size);
    FIND(free);
    backing_watch_forks(heap);
    return true;
}

static ALWAYS_INLINE bool has_next(void)
{
    return next.free || find_next();
}

static ALWAYS_INLINE void *shared_if_long(size_t bytes, size_t alignment, bool zeroed)
{
    return bytes >= SHORTEST_SHARED_BLOCK && alignment && !(alignment & (alignment - 1))
               ? heap_allocate(heap, bytes, alignment, zeroed)
               : NULL;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved
EXPORT void *malloc(size_t bytes)
{
    if (!has_next())
        return NULL;
    void *block = shared_if_long(bytes, 1, false);
    return block ? block : next.malloc(bytes);
}

EXPORT void *calloc(size_t count, size_t each)
{
    if (!has_next())
        return NULL;
    size_t bytes;
    void *block =
        __builtin_mul_overflow(count, each, &bytes) ? NULL : shared_if_long(bytes, 1, true);
    return block ? block : next.calloc(count, each);
}

EXPORT void free(void *block)
{
    if (heap_holds(heap, block))
        heap_free(heap, block);
    else if (block && has_next())
        next.free(block);
}

EXPORT size_t malloc_usable_size(void *block)
{
    return heap_holds(heap, block) ? heap_block_bytes(heap, block)
           : has_next()            ? next.malloc_usable_size(block)
                                   : 0;
}

EXPORT void *realloc(void *block, size_t bytes)
{
    if (!block)
        return malloc(bytes);
    if (!has_next())
        return NULL;
    bool is_shared = heap_holds(heap, block);
    if (is_shared && bytes >= SHORTEST_SHARED_BLOCK && heap_resize(heap, block, bytes))
        return block;
    void *moved = shared_if_long(bytes, 1, false);
    if (!moved && !is_shared)
        return next.realloc(block, bytes);
    if (!moved && bytes && !(moved = next.malloc(bytes)))
        return NULL;
    if (moved)
        memcpy(moved, block, smaller(bytes, malloc_usable_size(block)));
    free(block);
    return moved;
}

EXPORT void *reallocarray(void *block, size_t count, size_t each)
{
    size_t bytes;
    if (!__builtin_mul_overflow(count, each, &bytes))
        return realloc(block, bytes);
    errno = ENOMEM;
    return NULL;
}

EXPORT int posix_memalign(void **block, size_t alignment, size_t bytes)
{
    if (!has_next())
        return ENOMEM;
    void *shared = alignment >= sizeof(void *) ? shared_if_long(bytes, alignment, false) : NULL;
    if (!shared)
        return next.posix_memalign(block, alignment, bytes);
    *block = shared;
    return 0;
}

EXPORT void *memalign(size_t alignment, size_t bytes)
{
    if (!has_next())
        return NULL;
    void *block = shared_if_long(bytes, alignment, false);
    return block ? block : next.memalign(alignment, bytes);
}

EXPORT void *aligned_alloc(size_t alignment, size_t bytes)
{
    return memalign(alignment, bytes);
}

EXPORT void *valloc(size_t bytes)
{
    return memalign((size_t)getpagesize(), bytes);
}

EXPORT void *pvalloc(size_t bytes)
{
    return valloc(larger(bytes, round_up(bytes, (size_t)getpagesize())));
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
