/* Slots that pass from hand to hand, in teams with two ranks on the node.
 *
 * A core writes the lines that it has just read far sooner than those that another core has. So
 * each rank sets a few slots aside for good. A writer that is through with such a slot when it
 * signals gives it to the reader, who may write it next. One that has none leases as usual.
 *
 * All of this happens under the lender's lock. */
#ifndef TRANSPORT_SHARED_MEMORY_SLOT_CACHE_H
#define TRANSPORT_SHARED_MEMORY_SLOT_CACHE_H

#include "transport/shared_memory/allocator.h"

enum { LONGEST_TRADED_BITS = 16, TRADED_SIZES = LONGEST_TRADED_BITS - SMALLEST_SLOT_BITS + 1 };
/* Of each size. A rank that only reads would else collect those of the whole node. */
enum { MOST_CACHED_SLOTS = 7 };

typedef struct slot_cache {
    struct {
        uint32_t count;
        pool_handle slots[MOST_CACHED_SLOTS];
    } by_size[TRADED_SIZES];
    bool is_filled;
} slot_cache;

/* The latest, whose lines are nearest; or NO_HANDLE. */
static inline pool_handle slot_cache_take(slot_cache *cache, int bits)
{
    int size = bits - SMALLEST_SLOT_BITS;
    return size < TRADED_SIZES && cache->by_size[size].count
               ? cache->by_size[size].slots[--cache->by_size[size].count]
               : NO_HANDLE;
}

/* A slot that finds no room is never used again. */
static inline void slot_cache_put(slot_cache *cache, pool_handle slot, int bits)
{
    int size = bits - SMALLEST_SLOT_BITS;
    if (cache->by_size[size].count < MOST_CACHED_SLOTS)
        cache->by_size[size].slots[cache->by_size[size].count++] = slot;
}

/* Sets two slots of each size aside, once, if the rank's share can spare them. */
static inline void slot_cache_fill(slot_cache *cache, allocator *memory)
{
    enum { ALL_BITS = LONGEST_TRADED_BITS + 2 };
    if (cache->is_filled || memory->pool->arena_bytes >> ALL_BITS < 4)
        return;
    pool_handle all = allocator_take_slot(memory, ALL_BITS, true);
    cache->is_filled = all != NO_HANDLE;
    for (int bits = SMALLEST_SLOT_BITS; cache->is_filled && bits <= LONGEST_TRADED_BITS; bits++)
        for (pool_handle place = 2; place < 4; place++)
            slot_cache_put(cache, all + (place << bits) / HANDLE_BYTES, bits);
}

#endif
