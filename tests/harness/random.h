/* A seeded generator, so that a failed test runs again the same way. */
#ifndef TESTS_HARNESS_RANDOM_H
#define TESTS_HARNESS_RANDOM_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t random_next(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (*state ^ *state >> 32) * UINT64_C(0xd6e8feb86659fd93) >> 16;
}

static inline int random_below(uint64_t *state, size_t limit)
{
    return (int)(random_next(state) % limit);
}

#endif
