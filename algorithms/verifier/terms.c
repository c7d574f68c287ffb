#include "algorithms/verifier/terms.h"

static term *new_term(const terms *all)
{
    return arena_take(all->memory, 1, sizeof(term) + all->words * sizeof(uint64_t));
}

terms terms_for(arena *memory, int ranks)
{
    terms all = {memory, divide_up((size_t)ranks, 64), 64 * (size_t)ranks};
    all.of_rank = arena_take(memory, (size_t)ranks, sizeof(term *));
    all.buckets = arena_take(memory, all.bucket_count, sizeof(term *));
    for (int rank = 0; rank < ranks; rank++) {
        term *own = all.of_rank[rank] = new_term(&all);
        *own = (term){.lowest = rank, .highest = rank, .count = 1, .in_rank_order = true};
        own->ranks[rank / 64] = UINT64_C(1) << rank % 64;
    }
    return all;
}

const term *terms_combine(terms *all, const term *left, const term *right)
{
    term **bucket = &all->buckets[hash_word(hash_word(0, (uintptr_t)left), (uintptr_t)right) %
                                  all->bucket_count];
    for (const term *known = *bucket; known; known = known->next)
        if (known->left == left && known->right == right)
            return known;
    term *both = new_term(all);
    *both = (term){left,
                   right,
                   fewer(left->lowest, right->lowest),
                   more(left->highest, right->highest),
                   left->count + right->count,
                   left->in_rank_order && right->in_rank_order && left->highest < right->lowest,
                   *bucket};
    for (size_t word = 0; word < all->words; word++) {
        if (left->ranks[word] & right->ranks[word])
            return NULL;
        both->ranks[word] = left->ranks[word] | right->ranks[word];
    }
    return *bucket = both;
}
