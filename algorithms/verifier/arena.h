/* An arena allocator for the verifier: all its blocks are freed at once, by arena_free. A zeroed
 * arena is empty, and one thread at a time may use it. It aborts if memory runs out, so it is only
 * for tools and tests. */
#ifndef ALGORITHMS_VERIFIER_ARENA_H
#define ALGORITHMS_VERIFIER_ARENA_H

#include "support/basics.h"

typedef struct arena {
    struct arena_chunk *chunks;
    char *next;
    size_t left;
} arena;

/* Returns zeroed memory for `count` elements of `each` bytes. */
void *arena_take(arena *memory, size_t count, size_t each);
/* Returns the array, possibly moved, with room for one more than its `count` elements. The array
 * must only ever have grown through this function. */
void *arena_grow(arena *memory, void *array, size_t count, size_t each);
void arena_free(arena *memory);

#endif
