/* Allocates slots, pages of cells and team headers (see frames.h) from this rank's share of the
 * pool. The memory manager owns the allocator, and calls it under its lock.
 *
 * Slots have power-of-two sizes, and come from buddy arenas. Pages and headers come from separate
 * memory that never serves as a slot. So a peer that still polls a freed page cannot mistake user
 * data for a signal. */
#ifndef TRANSPORT_SHARED_MEMORY_ALLOCATOR_H
#define TRANSPORT_SHARED_MEMORY_ALLOCATOR_H

#include "transport/shared_memory/pool.h"

enum { SMALLEST_SLOT_BITS = 9, SIGNAL_PAGE_BYTES = 512, TEAM_HEADER_BYTES = 256 };

typedef struct allocator {
    pool *pool;
    struct buddy_arena *arenas;
    pool_range unused;      /* the memory for pages and headers that has never been handed out */
    size_t unused_reserved; /* how many bytes at the start of `unused` are reserved */
    size_t free_page_count, slot_bytes_taken;
    pool_handle free_pages, free_headers;
    /* How many more bytes may be used for headers. Memory that has held a header is only reused for
     * headers. */
    size_t header_room;
} allocator;

/* Returns false without memory. */
bool allocator_open(allocator *memory, pool *shared);
void allocator_close(allocator *memory);

/* The three take functions return NO_HANDLE if nothing is free, or if the system is out of memory.
 * A slot has 2^bits bytes. Unless `may_grow` is set, it must lie in memory that is already
 * reserved. */
pool_handle allocator_take_slot(allocator *memory, int bits, bool may_grow);
pool_handle allocator_take_page(allocator *memory);
pool_handle allocator_take_header(allocator *memory);
void allocator_return_slot(allocator *memory, pool_handle slot, int bits);
void allocator_return_page(allocator *memory, pool_handle page);
void allocator_return_header(allocator *memory, pool_handle header);

size_t allocator_pages_left(const allocator *memory);
/* Whether a header can be taken without using up the pages that teams need for their calls. */
bool allocator_can_spare_header(const allocator *memory);

/* allocator_add_slots and allocator_add_pages extend the pool, and return false if they cannot. */
bool allocator_add_slots(allocator *memory);
bool allocator_add_pages(allocator *memory);

#endif
