/* A hash table for tag matching. The UCX and inbox shims keep their posted receives and their
 * unexpected messages in it. Entries with one tag are found in the order in which they were added.
 * The caller owns the entries, and does the locking. */
#ifndef TRANSPORT_NETWORK_MATCHING_H
#define TRANSPORT_NETWORK_MATCHING_H

#include "support/basics.h"

#include <stdlib.h>

typedef struct match_entry {
    struct match_entry *next;
    uint64_t tag;
} match_entry;

typedef struct match_queue {
    match_entry *first, *last;
} match_queue;

enum { MATCH_BITS = 9 };

/* A zeroed table is empty and ready for use. */
typedef struct match_table {
    match_queue queues[1 << MATCH_BITS];
} match_table;

static inline match_queue *match_queue_of(match_table *table, uint64_t tag)
{
    return &table->queues[tag * UINT64_C(0x9e3779b97f4a7c15) >> (64 - MATCH_BITS)];
}

static inline void match_add(match_table *table, match_entry *entry)
{
    match_queue *queue = match_queue_of(table, entry->tag);
    entry->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = entry;
    queue->last = entry;
}

/* Returns the oldest entry with this tag, or NULL. */
static inline match_entry *match_find(match_table *table, uint64_t tag)
{
    match_entry *entry = match_queue_of(table, tag)->first;
    while (entry && entry->tag != tag)
        entry = entry->next;
    return entry;
}

static inline void match_remove(match_table *table, const match_entry *entry)
{
    match_queue *queue = match_queue_of(table, entry->tag);
    match_entry *before = NULL, **link = &queue->first;
    for (; *link != entry; link = &before->next)
        before = *link;
    if (!(*link = entry->next))
        queue->last = before;
}

/* Frees all entries. Each must lie at the start of a block from malloc. */
static inline void match_table_free_entries(match_table *table)
{
    for (match_queue *queue = table->queues; queue < table->queues + (1 << MATCH_BITS); queue++)
        for (match_entry *entry; (entry = queue->first); free(entry))
            queue->first = entry->next;
}

#endif
