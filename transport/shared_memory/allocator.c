#include "transport/shared_memory/allocator.h"

#include <stdlib.h>
#include <string.h>

/* A binary tree over the arena: node 1 is all of it, and nodes 2n and 2n + 1 are the halves of n.
 */
typedef struct buddy_arena {
    struct buddy_arena *next;
    pool_handle start;
    int bits;
    uint64_t reserved; /* one bit for every RESERVED_AT_ONCE bytes, set once they are reserved */
    /* For each node, how often it must be halved to reach its largest free block: 0 if all of it is
     * free. So a zeroed array describes a free arena, and need not be touched. */
    uint8_t halvings[];
} buddy_arena;

enum { NONE_FREE = 64 };
#define KEPT_FOR_CELLS (128 * KIB)
#define RESERVED_AT_ONCE (64 * KIB)
#define PAGES_RESERVED_AT_ONCE (16 * KIB)
/* This much is reserved at the start, so that a program's first short calls find their slots
 * ready. */
#define RESERVED_AT_START (256 * KIB)

/* Makes sure that a slot's memory is reserved. Returns false if it is not, and either may_grow is
 * false or the system is out of memory. */
static bool reserve_slot(const allocator *memory, buddy_arena *arena, size_t offset, size_t bytes,
                         bool may_grow)
{
    size_t first = offset / RESERVED_AT_ONCE, count = divide_up(bytes, RESERVED_AT_ONCE);
    uint64_t stretches = UINT64_MAX >> (64 - count) << first;
    if ((arena->reserved & stretches) == stretches)
        return true;
    pool_range range = {arena->start + (pool_handle)(first * RESERVED_AT_ONCE / HANDLE_BYTES),
                        smaller(count * RESERVED_AT_ONCE, (size_t)1 << arena->bits)};
    if (!may_grow || !pool_reserve(memory->pool, range))
        return false;
    arena->reserved |= stretches;
    return true;
}

static bool add_arena(allocator *memory, pool_range range)
{
    buddy_arena *added =
        range.bytes ? calloc(1, sizeof *added + (2 * range.bytes >> SMALLEST_SLOT_BITS)) : NULL;
    if (!added)
        return false;
    added->start = range.start;
    added->bits = __builtin_ctzll(range.bytes);
    buddy_arena **end = &memory->arenas;
    while (*end)
        end = &(*end)->next;
    *end = added;
    return true;
}

bool allocator_open(allocator *memory, pool *shared)
{
    *memory = (allocator){shared, .unused = pool_signal_space(shared)};
    memory->header_room = memory->unused.bytes - smaller(KEPT_FOR_CELLS, memory->unused.bytes / 2);
    bool opened = true;
    for (size_t i = 0; opened && i < shared->arenas; i++)
        opened = add_arena(memory, pool_arena(shared, i));
    return opened && reserve_slot(memory, memory->arenas, 0,
                                  smaller(RESERVED_AT_START, shared->arena_bytes), true);
}

void allocator_close(allocator *memory)
{
    for (buddy_arena *arena; (arena = memory->arenas); free(arena))
        memory->arenas = arena->next;
}

static void set_and_sum_up(buddy_arena *arena, size_t node, uint8_t halvings)
{
    for (arena->halvings[node] = halvings; node > 1; node /= 2) {
        int one = arena->halvings[node], other = arena->halvings[node ^ 1];
        arena->halvings[node / 2] = (uint8_t)(one || other ? fewer(one, other) + 1 : 0);
    }
}

/* Takes the first block that fits, so that a light load touches little memory. */
pool_handle allocator_take_slot(allocator *memory, int bits, bool may_grow)
{
    buddy_arena *arena = memory->arenas;
    while (arena && arena->bits - arena->halvings[1] < bits)
        arena = arena->next;
    if (!arena)
        return NO_HANDLE;
    int depth = arena->bits - bits;
    size_t node = 1;
    for (int below = depth - 1; below >= 0; below--)
        node = 2 * node + (arena->halvings[2 * node] > below);
    size_t offset = (node - ((size_t)1 << depth)) << bits;
    if (!reserve_slot(memory, arena, offset, (size_t)1 << bits, may_grow))
        return NO_HANDLE;
    set_and_sum_up(arena, node, NONE_FREE);
    memory->slot_bytes_taken += (size_t)1 << bits;
    return arena->start + (pool_handle)(offset / HANDLE_BYTES);
}

void allocator_return_slot(allocator *memory, pool_handle slot, int bits)
{
    memory->slot_bytes_taken -= (size_t)1 << bits;
    for (buddy_arena *arena = memory->arenas; arena; arena = arena->next) {
        size_t offset = (size_t)(slot - arena->start) * HANDLE_BYTES;
        if (offset >> arena->bits == 0)
            set_and_sum_up(arena, (((size_t)1 << arena->bits) + offset) >> bits, 0);
    }
}

/* Where a free page or header keeps the handle of the next free one. No other rank polls that
 * place: in a page, it is part of a note. */
static char *link_of(const allocator *memory, pool_handle block)
{
    return pool_address(memory->pool, block) + HANDLE_BYTES - sizeof block;
}

static pool_handle pop(const allocator *memory, pool_handle *list)
{
    pool_handle block = *list;
    if (block != NO_HANDLE)
        memcpy(list, link_of(memory, block), sizeof *list);
    return block;
}

static void push(const allocator *memory, pool_handle *list, pool_handle block)
{
    memcpy(link_of(memory, block), list, sizeof *list);
    *list = block;
}

static pool_handle take_unused_page(allocator *memory)
{
    if (memory->unused.bytes < SIGNAL_PAGE_BYTES)
        return NO_HANDLE;
    if (!memory->unused_reserved) {
        pool_range next = {memory->unused.start,
                           smaller(memory->unused.bytes, PAGES_RESERVED_AT_ONCE)};
        if (!pool_reserve(memory->pool, next))
            return NO_HANDLE;
        memory->unused_reserved = next.bytes;
    }
    memory->unused_reserved -= SIGNAL_PAGE_BYTES;
    memory->unused.bytes -= SIGNAL_PAGE_BYTES;
    memory->unused.start += SIGNAL_PAGE_BYTES / HANDLE_BYTES;
    return memory->unused.start - SIGNAL_PAGE_BYTES / HANDLE_BYTES;
}

pool_handle allocator_take_page(allocator *memory)
{
    if (!memory->free_page_count)
        return take_unused_page(memory);
    memory->free_page_count--;
    return pop(memory, &memory->free_pages);
}

size_t allocator_pages_left(const allocator *memory)
{
    return memory->free_page_count + memory->unused.bytes / SIGNAL_PAGE_BYTES;
}

bool allocator_can_spare_header(const allocator *memory)
{
    return memory->free_headers != NO_HANDLE || memory->header_room >= SIGNAL_PAGE_BYTES;
}

pool_handle allocator_take_header(allocator *memory)
{
    if (memory->free_headers != NO_HANDLE)
        return pop(memory, &memory->free_headers);
    pool_handle page = allocator_take_page(memory);
    if (page == NO_HANDLE)
        return NO_HANDLE;
    memory->header_room -= SIGNAL_PAGE_BYTES;
    allocator_return_header(memory, page + TEAM_HEADER_BYTES / HANDLE_BYTES);
    return page;
}

void allocator_return_page(allocator *memory, pool_handle page)
{
    push(memory, &memory->free_pages, page);
    memory->free_page_count++;
}

void allocator_return_header(allocator *memory, pool_handle header)
{
    push(memory, &memory->free_headers, header);
}

bool allocator_add_slots(allocator *memory)
{
    return add_arena(memory, pool_extend(memory->pool));
}

bool allocator_add_pages(allocator *memory)
{
    pool_range added = pool_extend(memory->pool);
    if (!added.bytes)
        return false;
    for (pool_handle page; (page = take_unused_page(memory)) != NO_HANDLE;)
        allocator_return_page(memory, page);
    memory->unused = added;
    memory->unused_reserved = 0;
    memory->header_room += added.bytes;
    return true;
}
