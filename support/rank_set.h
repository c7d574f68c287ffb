/* A fixed-size bit set of a node's ranks, by their local index. Plans and the memory manager use it
 * for the readers of a frame. On a node of more than 256 ranks, ranks that are 256 apart share a
 * bit, so users must tolerate a set that holds more than was added. */
#ifndef SUPPORT_RANK_SET_H
#define SUPPORT_RANK_SET_H

#include "support/basics.h"

enum { RANK_SET_WORDS = 4, RANK_SET_BITS = 64 * RANK_SET_WORDS };

typedef struct rank_set {
    uint64_t words[RANK_SET_WORDS];
} rank_set;

#define ALL_RANKS ((rank_set){{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}})

static inline void rank_set_add(rank_set *set, int rank)
{
    set->words[rank / 64 % RANK_SET_WORDS] |= UINT64_C(1) << rank % 64;
}

static inline void rank_set_add_all(rank_set *set, const rank_set *more)
{
    for (int i = 0; i < RANK_SET_WORDS; i++)
        set->words[i] |= more->words[i];
}

static inline bool rank_set_has(const rank_set *set, int rank)
{
    return set->words[rank / 64 % RANK_SET_WORDS] >> rank % 64 & 1;
}

/* Returns the first member that is at least `rank`, or `limit` if there is none below that. */
static inline int rank_set_next(const rank_set *set, int rank, int limit)
{
    for (; rank < limit; rank += 64 - rank % 64) {
        uint64_t rest = set->words[rank / 64 % RANK_SET_WORDS] >> rank % 64;
        if (rest)
            return fewer(rank + __builtin_ctzll(rest), limit);
    }
    return limit;
}

#endif
