/* Hands out this rank's part of the pool. One thread at a time may use it.
 *
 * Slots are powers of two from buddy arenas. Pages of signals and team headers come from memory of
 * their own that never holds data, so that a rank which still looks at an old one sees no signal
 * that nobody gave. */
#ifndef TRANSPORT_SHARED_MEMORY_ALLOCATOR_H
#define TRANSPORT_SHARED_MEMORY_ALLOCATOR_H

#include "transport/shared_memory/pool.h"

enum { SMALLEST_SLOT_BITS = 9, SIGNAL_PAGE_BYTES = 512, TEAM_HEADER_BYTES = 256 };

typedef struct allocator {
    pool *pool;
    struct buddy_arena *arenas;
    pool_range unused;      /* for pages and headers */
    size_t unused_reserved; /* the bytes at its start that have memory */
    size_t free_page_count, slot_bytes_taken;
    pool_handle free_pages, free_headers;
    size_t header_room; /* the bytes that may yet become headers, which stay headers */
} allocator;

/* Returns false without memory. */
bool allocator_open(allocator *memory, pool *shared);
void allocator_close(allocator *memory);

/* These return NO_HANDLE if nothing is free, or if the system has no memory for it. A slot has
 * 2^bits bytes. Unless it `may_grow`, it lies in memory that has been used before. */
pool_handle allocator_take_slot(allocator *memory, int bits, bool may_grow);
pool_handle allocator_take_page(allocator *memory);
pool_handle allocator_take_header(allocator *memory);
void allocator_return_slot(allocator *memory, pool_handle slot, int bits);
void allocator_return_page(allocator *memory, pool_handle page);
void allocator_return_header(allocator *memory, pool_handle header);

size_t allocator_pages_left(const allocator *memory);
/* False once only the pages are left that teams need for their calls. */
bool allocator_can_spare_header(const allocator *memory);

/* These extend the pool, and return false if they cannot. */
bool allocator_add_slots(allocator *memory);
bool allocator_add_pages(allocator *memory);

#endif
