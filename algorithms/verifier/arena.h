/* Memory that is freed all at once. */
#ifndef ALGORITHMS_VERIFIER_ARENA_H
#define ALGORITHMS_VERIFIER_ARENA_H

#include "support/basics.h"

typedef struct arena {
    struct arena_chunk *chunks;
    char *next;
    size_t left;
} arena;

/* Zeroed. Aborts without memory. */
void *arena_take(arena *memory, size_t count, size_t each);
/* Room for one more in an array that has only ever grown through this function. */
void *arena_grow(arena *memory, void *array, size_t count, size_t each);
void arena_free(arena *memory);

#endif
