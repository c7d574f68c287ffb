/* Vectors for the programs that run short of memory, which themselves allocate nothing. */
#ifndef TESTS_ALLOCATION_SUMS_H
#define TESTS_ALLOCATION_SUMS_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_RANKS = 8, SHORT = 6, LONG = 30000 };

static int rank, ranks;
static int terms[LONG], sums[LONG];

static inline void fill_terms(void)
{
    for (int i = 0; i < LONG; i++) {
        terms[i] = (i + 1) << rank;
        sums[i] = 0;
    }
}

static inline void require(bool holds)
{
    if (holds)
        return;
    fputs("wrong result\n", stderr);
    abort();
}

static inline void check_sums(int count, int stride)
{
    for (int i = 0; i < count; i += stride)
        require(sums[i] == (i + 1) * ((1 << ranks) - 1));
}

/* After an alltoall of one int each. */
static inline void check_exchange(void)
{
    for (int other = 0; other < ranks; other++)
        require(sums[other] == (rank + 1) << other);
}

#endif
