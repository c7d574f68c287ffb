/* The plan cache keeps each team's built plans, keyed by the shape of the call, so that a repeated
 * call builds nothing. runtime/planning/ looks plans up and adds them, and runtime/calls/ remembers
 * recent calls here.
 *
 * One memory limit covers the plans of all teams, so adding a plan may empty the cache of a team
 * that has not been used lately. To prevent that, the thread that is making a team's call "claims"
 * the cache. An entry stays valid while a request holds it, even after it has been evicted. */
#ifndef RUNTIME_STATE_PLAN_CACHE_H
#define RUNTIME_STATE_PLAN_CACHE_H

#include "runtime/execution/execution.h"
#include "runtime/state/call_log.h"
#include "runtime/state/served_by.h"
#include "tuning/decision.h"

#include <sched.h>

/* A call's shape, except for the lengths and offsets of its blocks (see key_words). */
typedef struct plan_key {
    uint64_t bytes, reduction; /* on a graph, `bytes` is the graph's serial */
    uint64_t rest;
} plan_key;

/* The flags and fields in plan_key.rest. */
enum {
    KEY_INTERNAL = 1,
    KEY_NUMBERED = 1 << 8,
    KEY_BOUNDED = 1 << 9,
    KEY_NO_SINGLE_COPY = 1 << 10,
    KEY_ROOT_SHIFT = 11,
    KEY_CHOICE_SHIFT = 64 - CHOICE_CODE_BITS
};

/* Convert between a choice that measuring has made and the key's flags for it. */
static inline uint64_t key_flags_of(choice_code measured)
{
    return (uint64_t)measured << KEY_CHOICE_SHIFT;
}

static inline choice_code key_choice(uint64_t flags)
{
    return (choice_code)(flags >> KEY_CHOICE_SHIFT);
}

/* The rest of an irregular call's key, which describes its blocks. */
typedef struct key_words {
    size_t count;
    uint64_t *of;
} key_words;

typedef struct cached_plan {
    plan_key key;
    program program;            /* its plan is NULL if the host MPI serves the call */
    const served_by *served_by; /* NULL without a profile */
    log_entry logged;
    bool does_nothing;
    bool logs_each_call;   /* its calls have different signatures, so `logged` is unused */
    bool refuses_bounds;   /* not a plan, but a mark that calls of this key need an exact plan */
    bool asks_about_types; /* the plan is fast only if no rank's buffers have holes */
    atomic_int users;
    size_t bytes, word_count;
    uint64_t words[];
} cached_plan;

enum { CACHE_SET_BITS = 6, CACHE_SETS = 1 << CACHE_SET_BITS, CACHE_WAYS = 4 };

typedef enum cache_use { CACHE_IDLE, CACHE_USED_LATELY, CACHE_CLAIMED } cache_use;

/* A blocking call that a team has made lately, and the entry that has served it. */
typedef struct recent_call {
    collective collective;
    int root;
    size_t bytes;
    uintptr_t arithmetic; /* the reduction's address, plus 1 if the call is in place */
    cached_plan *entry;
    uint32_t *repeats; /* how many more calls may use the entry; NULL if this record is unused */
} recent_call;

/* Enough that a loop over a few kinds of call, or over a node's roots, finds all its calls. */
enum { REMEMBERED_CALLS = 16 };

typedef struct plan_cache {
    cached_plan *sets[CACHE_SETS][CACHE_WAYS]; /* the newest first */
    recent_call recent[REMEMBERED_CALLS];
    bool has_recent_calls;
    uint64_t sets_in_use;
    size_t bytes, additions;
    decision_memo *decisions; /* NULL until the cache has had several misses */
    /* For collectives that hide their sizes; zeros until known. */
    length_limits limits[COLLECTIVES];
    choice_code limits_choice[COLLECTIVES];
    _Atomic uint8_t use;          /* a cache_use */
    atomic_bool is_being_emptied; /* set by a thread that is adding to another team's cache */
    struct plan_cache *next,
        *previous; /* links in the ring of all caches that hold anything, or NULL */
} plan_cache;

/* Claims a team's cache. The claim must last as long as the thread uses entries that it does not
 * hold. Another thread can be emptying the cache only if the program `has_threads`. */
static ALWAYS_INLINE void plan_cache_claim(plan_cache *cache, bool has_threads)
{
    if (!has_threads) {
        atomic_store_explicit(&cache->use, CACHE_CLAIMED, memory_order_relaxed);
        return;
    }
    /* This thread sets its flag and then reads the emptying thread's, which does the reverse. So at
     * least one of them sees the other. */
    cache->use = CACHE_CLAIMED;
    while (cache->is_being_emptied)
        sched_yield();
}

static ALWAYS_INLINE void plan_cache_unclaim(plan_cache *cache)
{
    atomic_store_explicit(&cache->use, CACHE_USED_LATELY, memory_order_release);
}

static ALWAYS_INLINE plan_key plan_key_of(const operation *wanted, uint64_t flags)
{
    return (plan_key){
        wanted->bytes,
        wanted->reduction ? arithmetic_of(wanted->reduction) << 8 | (uint8_t)wanted->type : 0,
        (uint64_t)wanted->root << KEY_ROOT_SHIFT | (uint64_t)wanted->collective << 2 |
            (uint64_t)wanted->in_place << 1 | flags};
}

static ALWAYS_INLINE size_t plan_cache_set(plan_key key, key_words words)
{
    uint64_t hash = key.bytes * 0x10001 + key.rest;
    for (size_t i = 0; i < words.count; i++)
        hash = (hash + words.of[i]) * 0x10003;
    return hash * UINT64_C(0x9e3779b97f4a7c15) >> (64 - CACHE_SET_BITS);
}

static ALWAYS_INLINE bool plan_keys_are_equal(plan_key one, plan_key other)
{
    return one.rest == other.rest && one.bytes == other.bytes && one.reduction == other.reduction;
}

static ALWAYS_INLINE bool has_words(const cached_plan *entry, key_words words)
{
    size_t same = 0;
    while (entry->word_count == words.count && same < words.count &&
           entry->words[same] == words.of[same])
        same++;
    return same == entry->word_count && same == words.count;
}

/* `words` is NULL for a regular collective. */
static ALWAYS_INLINE cached_plan *plan_cache_find(const plan_cache *cache, plan_key key,
                                                  const key_words *words)
{
    cached_plan *const *set = cache->sets[plan_cache_set(key, words ? *words : (key_words){0})];
    for (int way = 0; way < CACHE_WAYS && set[way]; way++)
        if (plan_keys_are_equal(set[way]->key, key) && (!words || has_words(set[way], *words)))
            return set[way];
    return NULL;
}

static ALWAYS_INLINE size_t recent_place(const operation *wanted)
{
    return ((unsigned)wanted->root +
            ((uint32_t)(wanted->bytes + wanted->collective) * 0x9e3779b1U >> 28)) %
           REMEMBERED_CALLS;
}

static ALWAYS_INLINE const recent_call *plan_cache_recall(const plan_cache *cache,
                                                          const operation *wanted)
{
    const recent_call *last = &cache->recent[recent_place(wanted)];
    return last->collective == wanted->collective && last->root == wanted->root &&
                   last->bytes == wanted->bytes &&
                   last->arithmetic == (uintptr_t)wanted->reduction + wanted->in_place &&
                   last->repeats
               ? last
               : NULL;
}

/* Remembers a call for plan_cache_recall. Calls with a user's operation are skipped, since only a
 * predefined reduction can be recognised by its address. */
static ALWAYS_INLINE void plan_cache_remember(plan_cache *cache, const operation *wanted,
                                              cached_plan *entry, uint32_t *repeats)
{
    if (wanted->reduction && !wanted->reduction->kernel)
        return;
    cache->recent[recent_place(wanted)] =
        (recent_call){wanted->collective,
                      wanted->root,
                      wanted->bytes,
                      (uintptr_t)wanted->reduction + wanted->in_place,
                      entry,
                      repeats};
    cache->has_recent_calls = true;
}

/* Forgets the recent calls. The cache must be claimed, or out of other threads' reach. */
void plan_cache_forget_calls(plan_cache *cache);

/* Creates an entry that has no plan yet. Returns NULL if out of memory. */
cached_plan *cached_plan_create(plan_key key, key_words words);
void cached_plan_hold(cached_plan *entry);
void cached_plan_release(cached_plan *entry);

/* Adds an entry to a claimed cache, and takes over the caller's reference. This may evict other
 * entries. */
void plan_cache_add(plan_cache *cache, cached_plan *entry);
/* Gives a cache that has had many additions a memo of decisions, if there is memory. */
void plan_cache_add_memo(plan_cache *cache);
/* Empties a cache, which must not be claimed. */
void plan_cache_clear(plan_cache *cache);

#endif
