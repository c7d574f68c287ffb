#include "algorithms/verifier/arena.h"

#include <stdlib.h>
#include <string.h>

#define CHUNK_BYTES (60 * KIB)

typedef struct arena_chunk {
    struct arena_chunk *next;
    max_align_t memory[];
} arena_chunk;

void *arena_take(arena *memory, size_t count, size_t each)
{
    size_t bytes = round_up(larger(count * each, 1), sizeof(uint64_t));
    if (bytes > memory->left) {
        memory->left = larger(bytes, CHUNK_BYTES);
        arena_chunk *added = malloc(sizeof *added + memory->left);
        if (!added)
            abort();
        added->next = memory->chunks;
        memory->chunks = added;
        memory->next = (char *)added->memory;
    }
    memory->left -= bytes;
    memory->next += bytes;
    return memset(memory->next - bytes, 0, bytes);
}

void *arena_grow(arena *memory, void *array, size_t count, size_t each)
{
    if (count == 0)
        return array ? array : arena_take(memory, 4, each);
    bool full = count >= 4 && (count & (count - 1)) == 0;
    return full ? memcpy(arena_take(memory, 2 * count, each), array, count * each) : array;
}

void arena_free(arena *memory)
{
    for (arena_chunk *used; (used = memory->chunks); free(used))
        memory->chunks = used->next;
}
