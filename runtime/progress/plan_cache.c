#include "runtime/progress/plan_cache.h"

#include "runtime/execution/executor.h"
#include "support/float_mode.h"

#include <stdlib.h>

#define CACHE_MOST_BYTES (4 * MIB)

static shape shape_of(const operation *wanted)
{
    const reduction *how = wanted->reduction;
    return (shape){wanted->collective,       wanted->root,         wanted->in_place,
                   !how || how->commutative, wanted->bytes,        how ? how->element : 1,
                   wanted->input_blocks,     wanted->output_blocks};
}

static question question_of(const planning *team, const operation *wanted, bool internal)
{
    shape call = shape_of(wanted);
    const choice *preferred = team->preferred ? &team->preferred[wanted->collective] : NULL;
    return (question){workload_of(&call, team->resources),
                      !wanted->reduction || wanted->reduction->exact, internal,
                      preferred && choice_is_made(preferred) ? preferred : NULL};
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

void plan_cache_clear(plan_cache *cache)
{
    for (int set = 0; cache->bytes && set < CACHE_SETS; set++)
        for (int way = 0; way < CACHE_WAYS; way++)
            evict(cache, &cache->sets[set][way]);
}

log_entry log_entry_for(const operation *wanted, bool internal, int ranks)
{
    return internal ? log_entry_of((signature){.collective = INTERNAL_CALL, .bytes = wanted->bytes},
                                   wanted->collective)
                    : log_entry_of(signature_of(wanted, ranks), arithmetic_of(wanted->reduction));
}

static cached_plan *entry_for(const operation *wanted, bool internal, int ranks)
{
    size_t inputs = wanted->input_blocks ? (size_t)ranks : 0,
           outputs = wanted->output_blocks ? (size_t)ranks : 0;
    size_t bytes = sizeof(cached_plan) + (inputs + outputs) * sizeof(extent);
    cached_plan *entry = malloc(bytes);
    if (!entry)
        return NULL;
    *entry = (cached_plan){.key = plan_key_of(wanted, internal), .users = 1, .bytes = bytes};
    entry->logged = log_entry_for(wanted, internal, ranks);
    entry->does_nothing = collective_does_nothing(wanted->collective, wanted->bytes);
    if (inputs)
        memcpy(entry->blocks, wanted->input_blocks, inputs * sizeof(extent));
    if (outputs)
        memcpy(entry->blocks + inputs, wanted->output_blocks, outputs * sizeof(extent));
    return entry;
}

static size_t output_bytes(const operation *wanted, int ranks)
{
    size_t total = 0;
    for (int rank = 0; wanted->output_blocks && rank < ranks; rank++)
        total += wanted->output_blocks[rank].bytes;
    return wanted->output_blocks
               ? total
               : wanted->bytes * (collective_splits_output(wanted->collective) ? (size_t)ranks : 1);
}

/* Whether the outputs of the ranks that share this one's last cache would more than fill it. */
static bool outgrows_cache(const planning *team, size_t output)
{
    const locality *mine = layout_locality(team->resources.layout, team->rank);
    const partition *nodes = &team->resources.layout->nodes;
    size_t sharing = 0;
    int node = nodes->part_of[team->rank];
    if (!mine->last_cache_bytes || output < WORTH_STREAMING)
        return false;
    for (int i = 0; i < part_size(nodes, node); i++)
        sharing += layout_locality(team->resources.layout, part_members(nodes, node)[i])->cache ==
                   mine->cache;
    return output >= mine->last_cache_bytes / larger(sharing, 1);
}

static cached_plan *decide_and_build(const planning *team, const operation *wanted, bool internal)
{
    cached_plan *entry = entry_for(wanted, internal, team->resources.layout->size);
    if (!entry)
        return NULL;
    question asked = question_of(team, wanted, internal);
    decision made = decide(team->policy, &asked);
    if (!made.choice.host) {
        shape call = shape_of(wanted);
        call.commutative &= !made.keep_rank_order;
        plan *steps = plan_build(&call, team->resources, &made.choice.configuration, team->rank);
        if (!steps) {
            free(entry);
            return NULL;
        }
        const layout *ranks = team->resources.layout;
        entry->program = program_of(steps, wanted->reduction, ranks->local_index[team->rank],
                                    part_size(&ranks->nodes, ranks->nodes.part_of[team->rank]));
        entry->bytes += plan_bytes(entry->program.plan);
        entry->program.streams_output = outgrows_cache(team, output_bytes(wanted, ranks->size));
    }
    if (team->reports && !internal)
        entry->row = report_row_for(collective_names[wanted->collective], asked.work.bytes,
                                    choice_text(&made.choice).text, decision_why(&made).text);
    return entry;
}

cached_plan *plan_cache_add(plan_cache *cache, const planning *team, const operation *wanted,
                            bool internal)
{
    float_mode programs = float_mode_reset();
    cached_plan *entry = decide_and_build(team, wanted, internal);
    float_mode_restore(&programs);
    if (!entry)
        return NULL;
    if (cache->bytes + entry->bytes > CACHE_MOST_BYTES)
        plan_cache_clear(cache);
    cached_plan **set = cache->sets[plan_cache_set(entry->key, first_blocks_of(wanted),
                                                   team->resources.layout->size)];
    evict(cache, &set[CACHE_WAYS - 1]);
    for (int way = CACHE_WAYS - 1; way > 0; way--)
        set[way] = set[way - 1];
    cache->bytes += entry->bytes;
    return set[0] = entry;
}
