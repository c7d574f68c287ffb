/* The slot cache holds slots that are *handed off* between ranks, in teams with two ranks on the
 * node. A core writes cache lines that it has just read much faster than lines that another core
 * holds. So each rank sets a few slots aside for good. A writer that is done with such a slot when
 * it signals hands it off to the reader, which caches it and may write it next. A writer whose
 * cache is empty leases a slot as usual. Only leases.c calls this, under the memory manager's lock
 * or as its only user. */
#ifndef TRANSPORT_SHARED_MEMORY_SLOT_CACHE_H
#define TRANSPORT_SHARED_MEMORY_SLOT_CACHE_H

#include "transport/shared_memory/allocator.h"

enum { LONGEST_HANDOFF_BITS = 16, HANDOFF_SIZES = LONGEST_HANDOFF_BITS - SMALLEST_SLOT_BITS + 1 };
/* The limit for each size of slot. Without it, a rank that only reads would collect the slots of
 * the whole node. */
enum { MOST_CACHED_SLOTS = 7 };

typedef struct slot_cache {
    struct {
        uint32_t count;
        pool_handle slots[MOST_CACHED_SLOTS];
    } by_size[HANDOFF_SIZES];
    bool is_filled;
} slot_cache;

/* Takes the most recently cached slot of 2^bits bytes, which is the likeliest to be in this core's
 * cache. Returns NO_HANDLE if there is none. */
static inline pool_handle slot_cache_take(slot_cache *cache, int bits)
{
    int size = bits - SMALLEST_SLOT_BITS;
    return size < HANDOFF_SIZES && cache->by_size[size].count
               ? cache->by_size[size].slots[--cache->by_size[size].count]
               : NO_HANDLE;
}

/* Caches a slot. If the cache is full, the slot is dropped and never used again. */
static inline void slot_cache_put(slot_cache *cache, pool_handle slot, int bits)
{
    int size = bits - SMALLEST_SLOT_BITS;
    if (cache->by_size[size].count < MOST_CACHED_SLOTS)
        cache->by_size[size].slots[cache->by_size[size].count++] = slot;
}

/* Sets two slots of each size aside, once, if the rank's share can spare them. */
static inline void slot_cache_fill(slot_cache *cache, allocator *memory)
{
    enum { ALL_BITS = LONGEST_HANDOFF_BITS + 2 };
    if (cache->is_filled || memory->pool->arena_bytes >> ALL_BITS < 4)
        return;
    pool_handle all = allocator_take_slot(memory, ALL_BITS, true);
    cache->is_filled = all != NO_HANDLE;
    for (int bits = SMALLEST_SLOT_BITS; cache->is_filled && bits <= LONGEST_HANDOFF_BITS; bits++)
        for (pool_handle place = 2; place < 4; place++)
            slot_cache_put(cache, all + (place << bits) / HANDLE_BYTES, bits);
}

#endif
