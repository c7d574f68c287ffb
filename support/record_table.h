/* A bounded set of records that begin with their keys. Its memory bypasses malloc, whose heap would
 * else grow and shrink differently for the program. Records never move. The caller locks. */
#ifndef SUPPORT_RECORD_TABLE_H
#define SUPPORT_RECORD_TABLE_H

#include "support/basics.h"

/* Starts with the first three set. */
typedef struct record_table {
    size_t key_bytes, record_bytes; /* multiples of 8. A key has no padding */
    uint32_t capacity;              /* a power of two */
    uint32_t count;
    char *memory;
} record_table;

#define RECORD_TABLE(type, most)                                                                   \
    {                                                                                              \
        sizeof(((type *)0)->key), sizeof(type), (most)                                             \
    }

/* A new record is zero but for its key. NULL if there is no room for it. */
void *record_table_find_or_add(record_table *table, const void *key);
void record_table_clear(record_table *table);

/* In the order in which they were added. */
static inline void *record_table_at(const record_table *table, size_t index)
{
    return table->memory + index * table->record_bytes;
}

/* Zeroed memory that bypasses malloc too, or NULL. Giving back takes NULL. */
void *pages_take(size_t bytes);
void pages_give_back(void *pages, size_t bytes);

#endif
