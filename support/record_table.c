#include "support/record_table.h"

#include <string.h>
#include <sys/mman.h>

void *pages_take(size_t bytes)
{
    void *pages = mmap(NULL, larger(bytes, 1), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    /* Huge pages would waste memory, since little of the mapping is usually touched. */
    madvise(pages, bytes, MADV_NOHUGEPAGE);
    return pages;
}

void pages_give_back(void *pages, size_t bytes)
{
    if (pages)
        munmap(pages, larger(bytes, 1));
}

/* A table's memory holds the records, followed by a hash index of twice as many entries. An entry
 * is 0 if empty, and otherwise a record's index plus 1. */
static size_t bytes_of(const record_table *table)
{
    return table->capacity * (table->record_bytes + 2 * sizeof(uint32_t));
}

void *record_table_find_or_add(record_table *table, const void *key)
{
    if (!table->memory && !(table->memory = pages_take(bytes_of(table))))
        return NULL;
    uint64_t hash = 0;
    for (size_t at = 0; at < table->key_bytes; at += sizeof hash) {
        uint64_t word;
        memcpy(&word, (const char *)key + at, sizeof word);
        hash = hash_word(hash, word);
    }
    uint32_t *places = record_table_at(table, table->capacity);
    size_t last = 2 * (size_t)table->capacity - 1, place = hash & last;
    for (; places[place]; place = (place + 1) & last)
        if (memcmp(record_table_at(table, places[place] - 1), key, table->key_bytes) == 0)
            return record_table_at(table, places[place] - 1);
    if (table->count == table->capacity)
        return NULL;
    places[place] = ++table->count;
    return memcpy(record_table_at(table, table->count - 1), key, table->key_bytes);
}

void record_table_clear(record_table *table)
{
    pages_give_back(table->memory, bytes_of(table));
    table->memory = NULL;
    table->count = 0;
}
