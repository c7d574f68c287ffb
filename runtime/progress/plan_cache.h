/* A team's plans by the shape of their call. It is bounded, in entries and in bytes. */
#ifndef RUNTIME_PROGRESS_PLAN_CACHE_H
#define RUNTIME_PROGRESS_PLAN_CACHE_H

#include "algorithms/build.h"
#include "runtime/execution/execution.h"
#include "runtime/execution/operation.h"
#include "runtime/progress/call_counts.h"
#include "runtime/progress/call_log.h"
#include "tuning/decision.h"

#include <string.h>

/* All of a call's shape but its blocks. */
typedef struct plan_key {
    uint64_t bytes, reduction;
    uint64_t rest;
} plan_key;

typedef struct cached_plan {
    plan_key key;
    program program; /* its plan is NULL if the call is the host's */
    report_row *row; /* NULL without a report */
    log_entry logged;
    bool does_nothing;
    atomic_int users;
    size_t bytes;
    extent blocks[]; /* the input's, then the output's, as far as the call has them */
} cached_plan;

enum { CACHE_SET_BITS = 5, CACHE_SETS = 1 << CACHE_SET_BITS, CACHE_WAYS = 4 };

typedef struct plan_cache {
    cached_plan *sets[CACHE_SETS][CACHE_WAYS]; /* the newest first */
    size_t bytes;
} plan_cache;

/* Which sides have blocks follows from the rest. */
static ALWAYS_INLINE plan_key plan_key_of(const operation *wanted, bool internal)
{
    return (plan_key){
        wanted->bytes,
        wanted->reduction ? arithmetic_of(wanted->reduction) << 8 | (uint8_t)wanted->type : 0,
        (uint64_t)wanted->root << 16 | (uint64_t)wanted->collective << 2 |
            (uint64_t)wanted->in_place << 1 | internal};
}

static ALWAYS_INLINE size_t plan_cache_set(plan_key key, const extent *blocks, int ranks)
{
    uint64_t hash = key.bytes * 0x10001 + key.rest;
    for (int i = 0; blocks && i < ranks; i++)
        hash = hash * 31 + blocks[i].bytes;
    return hash * UINT64_C(0x9e3779b97f4a7c15) >> (64 - CACHE_SET_BITS);
}

static ALWAYS_INLINE const extent *first_blocks_of(const operation *wanted)
{
    return wanted->input_blocks ? wanted->input_blocks : wanted->output_blocks;
}

static inline bool has_blocks_of(const cached_plan *entry, const operation *wanted, int ranks)
{
    size_t bytes = (size_t)ranks * sizeof(extent);
    const extent *outputs = entry->blocks + (wanted->input_blocks ? ranks : 0);
    return (!wanted->input_blocks || memcmp(entry->blocks, wanted->input_blocks, bytes) == 0) &&
           (!wanted->output_blocks || memcmp(outputs, wanted->output_blocks, bytes) == 0);
}

/* `blocks` is first_blocks_of the call. */
static ALWAYS_INLINE cached_plan *plan_cache_find(const plan_cache *cache, const operation *wanted,
                                                  const extent *blocks, bool internal, int ranks)
{
    plan_key key = plan_key_of(wanted, internal);
    cached_plan *const *set = cache->sets[plan_cache_set(key, blocks, ranks)];
    for (int way = 0; way < CACHE_WAYS && set[way]; way++) {
        const plan_key *found = &set[way]->key;
        if (found->rest == key.rest && found->bytes == key.bytes &&
            found->reduction == key.reduction &&
            (!blocks || has_blocks_of(set[way], wanted, ranks)))
            return set[way];
    }
    return NULL;
}

/* What a team's plans are decided by, and built for. */
typedef struct planning {
    const policy *policy;
    const choice *preferred; /* by collective, or NULL */
    resources resources;
    int rank;
    bool reports;
} planning;

/* Decides, builds the plan and keeps it. Returns NULL without memory. Entries may go at the next
 * addition, unless they are held. */
cached_plan *plan_cache_add(plan_cache *cache, const planning *team, const operation *wanted,
                            bool internal);
log_entry log_entry_for(const operation *wanted, bool internal, int ranks);
void plan_cache_clear(plan_cache *cache);
void cached_plan_hold(cached_plan *entry);
void cached_plan_release(cached_plan *entry);

#endif
