#include "heap/heap.h"

#include "heap/backing.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* Up to this much freed memory is kept for reuse, as glibc does, since a new page costs a fault in
 * every rank that uses it. */
#define MOST_DIRTY_BYTES (64 * MIB)
/* Blocks start at different places in a page, so that a loop over several finds them in different
 * sets of the cache. */
#define BLOCK_SKEW (5 * CACHE_LINE)

/* Opens the heap on first use. Opening calls functions that another library may have hooked, and
 * the hooks may allocate. So while the state is HEAP_OPENING, this returns false and does not
 * wait. */
static bool is_open(shared_heap *heap)
{
    heap_state state = heap->state;
    if (state != HEAP_UNOPENED ||
        !atomic_compare_exchange_strong(&heap->state, &state, HEAP_OPENING))
        return state == HEAP_OPEN;
    if (!heap->watches_forks)
        backing_watch_forks(heap);
    bool is_open = heap->watches_forks && backing_open(heap);
    heap->state = is_open ? HEAP_OPEN : HEAP_UNAVAILABLE;
    return is_open;
}

/* Returns false in another library's fork handler, where this thread already holds the lock. */
static bool lock(shared_heap *heap)
{
    return !pthread_equal(heap->forking_thread, pthread_self()) &&
           pthread_mutex_lock(&heap->lock) == 0;
}

static page_number page_of(const shared_heap *heap, const void *block)
{
    return (page_number)((size_t)((const char *)block - heap->memory) / (size_t)getpagesize());
}

/* Returns excess free memory to the system, and unlocks. The lock is dropped around
 * backing_give_back, since that may run another library's hooks. */
static void trim_and_unlock(shared_heap *heap)
{
    size_t page = (size_t)getpagesize();
    int error = errno;
    for (bool is_clean = true; is_clean && heap->runs.dirty_pages * page > MOST_DIRTY_BYTES;) {
        page_number first = runs_take_longest_dirty(&heap->runs);
        size_t bytes = heap->runs.tags[first].pages * page;
        pthread_mutex_unlock(&heap->lock);
        is_clean = backing_give_back(heap, heap->memory + first * page, bytes);
        pthread_mutex_lock(&heap->lock);
        runs_release(&heap->runs, first, is_clean ? RUN_CLEAN : RUN_DIRTY);
    }
    pthread_mutex_unlock(&heap->lock);
    errno = error;
}

/* Returns the block's first page, or 0. A block that is aligned to several pages may get more than
 * it needs. */
static page_number take_pages(shared_heap *heap, page_number pages, size_t alignment,
                              run_state *state)
{
    size_t page = (size_t)getpagesize();
    page_number slack = (page_number)(divide_up(alignment, page) - 1),
                first = runs_take(&heap->runs, pages + slack, *state = RUN_DIRTY);
    if (!first)
        first = runs_take(&heap->runs, pages + slack, *state = RUN_CLEAN);
    if (!first && backing_extend(heap, pages + slack))
        first = runs_take(&heap->runs, pages + slack, RUN_CLEAN);
    page_number skipped =
        (page_number)(-(uintptr_t)(heap->memory + first * page) % larger(alignment, page) / page);
    if (!first || !skipped)
        return first;
    runs_cut(&heap->runs, first, skipped);
    runs_release(&heap->runs, first, *state);
    return first + skipped;
}

void *heap_allocate(shared_heap *heap, size_t bytes, size_t alignment, bool zeroed)
{
    size_t page = (size_t)getpagesize();
    int error = errno;
    bool may_take =
        is_open(heap) && bytes < heap->capacity / 2 && alignment < heap->capacity / 4 && lock(heap);
    errno = error;
    if (!may_take)
        return NULL;
    size_t skew = alignment <= CACHE_LINE ? heap->blocks_given++ * BLOCK_SKEW % (4 * KIB) : 0;
    run_state state;
    page_number first = take_pages(heap, (page_number)divide_up(skew + larger(bytes, 1), page),
                                   larger(alignment, 1), &state);
    pthread_mutex_unlock(&heap->lock);
    char *block = first ? heap->memory + first * page + skew : NULL;
    return block && zeroed && state == RUN_DIRTY ? memset(block, 0, bytes) : block;
}

void heap_free(shared_heap *heap, void *block)
{
    if (!lock(heap))
        return;
    runs_release(&heap->runs, page_of(heap, block), RUN_DIRTY);
    trim_and_unlock(heap);
}

size_t heap_block_bytes(const shared_heap *heap, const void *block)
{
    size_t page = (size_t)getpagesize();
    return heap->runs.tags[page_of(heap, block)].pages * page - (uintptr_t)block % page;
}

bool heap_resize(shared_heap *heap, void *block, size_t bytes)
{
    size_t page = (size_t)getpagesize();
    if (bytes >= heap->capacity / 2 || !lock(heap))
        return false;
    page_runs *runs = &heap->runs;
    page_number first = page_of(heap, block), held = runs->tags[first].pages,
                wanted = (page_number)divide_up((uintptr_t)block % page + larger(bytes, 1), page);
    bool fits = wanted <= held || runs_lengthen(runs, first, wanted);
    /* Extend the heap only for the last block, which is the one that grows most often. A block also
     * counts as last if only a free run follows it. */
    page_number after = first + held;
    bool is_last = after == runs->end || (runs->tags[after].state != RUN_IN_USE &&
                                          after + runs->tags[after].pages == runs->end);
    if (!fits && is_last && heap->state == HEAP_OPEN && backing_extend(heap, wanted - held))
        fits = runs_lengthen(runs, first, wanted);
    if (wanted < held) {
        runs_cut(runs, first, wanted);
        runs_release(runs, first + wanted, RUN_DIRTY);
    }
    trim_and_unlock(heap);
    return fits;
}
