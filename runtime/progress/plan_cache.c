#include "runtime/progress/plan_cache.h"

#include <stdlib.h>
#include <string.h>

#define CACHE_MOST_BYTES (4 * MIB)

cached_plan *cached_plan_create(plan_key key, key_words words)
{
    size_t bytes = sizeof(cached_plan) + words.count * sizeof *words.of;
    cached_plan *entry = malloc(bytes);
    if (!entry)
        return NULL;
    *entry = (cached_plan){.key = key, .users = 1, .bytes = bytes, .word_count = words.count};
    for (size_t i = 0; i < words.count; i++)
        entry->words[i] = words.of[i];
    return entry;
}

void cached_plan_hold(cached_plan *entry)
{
    atomic_fetch_add_explicit(&entry->users, 1, memory_order_relaxed);
}

void cached_plan_release(cached_plan *entry)
{
    if (atomic_fetch_sub_explicit(&entry->users, 1, memory_order_acq_rel) > 1)
        return;
    free(entry->program.plan);
    free(entry);
}

static void evict(plan_cache *cache, cached_plan **way)
{
    if (!*way)
        return;
    cache->bytes -= (*way)->bytes;
    cached_plan_release(*way);
    *way = NULL;
}

static void evict_all(plan_cache *cache)
{
    for (; cache->sets_in_use; cache->sets_in_use &= cache->sets_in_use - 1)
        for (int way = 0; way < CACHE_WAYS; way++)
            evict(cache, &cache->sets[__builtin_ctzll(cache->sets_in_use)][way]);
}

void plan_cache_add(plan_cache *cache, cached_plan *entry)
{
    if (entry->program.plan)
        entry->bytes += plan_bytes(entry->program.plan);
    if (cache->bytes + entry->bytes > CACHE_MOST_BYTES)
        evict_all(cache);
    size_t index = plan_cache_set(entry->key, (key_words){entry->word_count, entry->words});
    cached_plan **set = cache->sets[index];
    evict(cache, &set[CACHE_WAYS - 1]);
    for (int way = CACHE_WAYS - 1; way > 0; way--)
        set[way] = set[way - 1];
    set[0] = entry;
    cache->sets_in_use |= UINT64_C(1) << index;
    cache->bytes += entry->bytes;
    cache->additions++;
}

void plan_cache_clear(plan_cache *cache)
{
    evict_all(cache);
    free(cache->decisions);
    cache->decisions = NULL;
    memset(cache->limits, 0, sizeof cache->limits);
}
