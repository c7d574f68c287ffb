/* Slots that pass from hand to hand, in teams with two ranks on the node.
 *
 * A core writes the lines that it has just read far sooner than those that another core has. So
 * each rank sets a few slots aside for good. A writer that is through with such a slot when it
 * signals gives it to the reader, who may write it next. One that has none leases as usual.
 *
 * All of this happens under the lender's lock. */
#ifndef TRANSPORT_SHARED_MEMORY_TRADING_H
#define TRANSPORT_SHARED_MEMORY_TRADING_H

#include "transport/shared_memory/allocator.h"

enum { LONGEST_TRADED_BITS = 16, TRADED_SIZES = LONGEST_TRADED_BITS - SMALLEST_SLOT_BITS + 1 };
/* Of each size. A rank that only reads would else collect those of the whole node. */
enum { MOST_IN_STOCK = 7 };

typedef struct slot_stock {
    struct {
        uint32_t count;
        pool_handle slots[MOST_IN_STOCK];
    } by_size[TRADED_SIZES];
    bool is_filled;
} slot_stock;

/* The latest, whose lines are nearest; or NO_HANDLE. */
static inline pool_handle stock_take(slot_stock *stock, int bits)
{
    int size = bits - SMALLEST_SLOT_BITS;
    return size < TRADED_SIZES && stock->by_size[size].count
               ? stock->by_size[size].slots[--stock->by_size[size].count]
               : NO_HANDLE;
}

/* A slot that finds no room is never used again. */
static inline void stock_put(slot_stock *stock, pool_handle slot, int bits)
{
    int size = bits - SMALLEST_SLOT_BITS;
    if (stock->by_size[size].count < MOST_IN_STOCK)
        stock->by_size[size].slots[stock->by_size[size].count++] = slot;
}

/* Sets two slots of each size aside, once, if the rank's share can spare them. */
static inline void stock_fill(slot_stock *stock, allocator *memory)
{
    enum { ALL_BITS = LONGEST_TRADED_BITS + 2 };
    if (stock->is_filled || memory->pool->arena_bytes >> ALL_BITS < 4)
        return;
    pool_handle all = allocator_take_slot(memory, ALL_BITS, true);
    stock->is_filled = all != NO_HANDLE;
    for (int bits = SMALLEST_SLOT_BITS; stock->is_filled && bits <= LONGEST_TRADED_BITS; bits++)
        for (pool_handle place = 2; place < 4; place++)
            stock_put(stock, all + (place << bits) / HANDLE_BYTES, bits);
}

#endif
