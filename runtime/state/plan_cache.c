#include "runtime/state/plan_cache.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* The limit on one team's plans. When all teams together exceed it, idle teams lose their plans. */
#define CACHE_MOST_BYTES (4 * MIB)
enum { ADDITIONS_WITHOUT_MEMO = 4 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the ring of caches */
static plan_cache *hand; /* the clock hand: the next cache in the ring to be examined */
static atomic_size_t bytes_of_all;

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

void plan_cache_forget_calls(plan_cache *cache)
{
    for (int i = 0; cache->has_recent_calls && i < REMEMBERED_CALLS; i++)
        cache->recent[i].repeats = NULL;
    cache->has_recent_calls = false;
}

static void evict(plan_cache *cache, cached_plan **way)
{
    if (!*way)
        return;
    plan_cache_forget_calls(cache);
    cache->bytes -= (*way)->bytes;
    bytes_of_all -= (*way)->bytes;
    cached_plan_release(*way);
    *way = NULL;
}

static void evict_all(plan_cache *cache)
{
    for (; cache->sets_in_use; cache->sets_in_use &= cache->sets_in_use - 1)
        for (int way = 0; way < CACHE_WAYS; way++)
            evict(cache, &cache->sets[__builtin_ctzll(cache->sets_in_use)][way]);
}

/* The caller of empty, empty_if_idle and make_room_for must hold the lock. */
static void empty(plan_cache *cache)
{
    evict_all(cache);
    bytes_of_all -= cache->decisions ? sizeof *cache->decisions : 0;
    free(cache->decisions);
    cache->decisions = NULL;
    cache->additions = 0;
    if (!cache->next)
        return;
    if (hand == cache)
        hand = cache->next == cache ? NULL : cache->next;
    cache->previous->next = cache->next;
    cache->next->previous = cache->previous;
    cache->next = NULL;
}

static void empty_if_idle(plan_cache *cache)
{
    cache->is_being_emptied = true;
    uint8_t use = CACHE_USED_LATELY;
    if (!atomic_compare_exchange_strong(&cache->use, &use, CACHE_IDLE) && use == CACHE_IDLE)
        empty(cache);
    cache->is_being_emptied = false;
}

/* Evicts by the clock algorithm: a cache is emptied if it has not been used since the hand last
 * passed it. */
static void make_room_for(plan_cache *own)
{
    enum { MOST_LOOKS = 64 };
    if (!own->next) {
        own->next = hand ? hand : own;
        own->previous = hand ? hand->previous : own;
        own->next->previous = own->previous->next = own;
        hand = own->next;
    }
    for (int looks = 0; hand && looks < MOST_LOOKS && bytes_of_all > CACHE_MOST_BYTES; looks++) {
        plan_cache *other = hand;
        hand = hand->next;
        if (other == own)
            break;
        empty_if_idle(other);
    }
}

void plan_cache_add(plan_cache *cache, cached_plan *entry)
{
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
    bytes_of_all += entry->bytes;
    if (bytes_of_all <= CACHE_MOST_BYTES && cache->additions > 1)
        return;
    pthread_mutex_lock(&lock);
    make_room_for(cache);
    pthread_mutex_unlock(&lock);
}

void plan_cache_add_memo(plan_cache *cache)
{
    if (!cache->decisions && cache->additions >= ADDITIONS_WITHOUT_MEMO &&
        (cache->decisions = calloc(1, sizeof *cache->decisions)))
        bytes_of_all += sizeof *cache->decisions;
}

void plan_cache_clear(plan_cache *cache)
{
    pthread_mutex_lock(&lock);
    empty(cache);
    pthread_mutex_unlock(&lock);
    memset(cache->limits, 0, sizeof cache->limits);
}
