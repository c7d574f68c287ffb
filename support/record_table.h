/* A hash table of fixed capacity, whose records begin with their keys. Measuring and the profile
 * keep their results in such tables. The memory comes from mmap, so that libcoll does not change
 * how the program's malloc heap grows and shrinks. Records never move, and stay valid until the
 * table is cleared. The caller does the locking. */
#ifndef SUPPORT_RECORD_TABLE_H
#define SUPPORT_RECORD_TABLE_H

#include "support/basics.h"

/* Initialise it with RECORD_TABLE, which sets the two sizes and the capacity. */
typedef struct record_table {
    size_t key_bytes, record_bytes; /* multiples of 8. A key must have no padding */
    uint32_t capacity;              /* a power of two */
    uint32_t count;
    char *memory;
} record_table;

#define RECORD_TABLE(type, most)                                                                   \
    {                                                                                              \
        sizeof(((type *)0)->key), sizeof(type), (most)                                             \
    }

/* Returns the record with this key, or NULL if the table is full or memory runs out. A new record
 * is zero but for its key. */
void *record_table_find_or_add(record_table *table, const void *key);
void record_table_clear(record_table *table);

/* Returns a record by its index. Records are numbered in the order in which they were added. */
static inline void *record_table_at(const record_table *table, size_t index)
{
    return table->memory + index * table->record_bytes;
}

/* pages_take returns zeroed memory from mmap, or NULL. pages_give_back frees it, and accepts
 * NULL. */
void *pages_take(size_t bytes);
void pages_give_back(void *pages, size_t bytes);

#endif
