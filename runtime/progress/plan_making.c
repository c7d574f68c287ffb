#include "runtime/progress/plan_making.h"

#include "algorithms/build.h"
#include "support/float_mode.h"

#include <stdlib.h>

enum { ADDITIONS_WITHOUT_MEMO = 16, FEW_RANKS = 64 };
/* A shorter buffer with holes is simply packed whole for a single copy. */
#define WORTH_ASKING_ABOUT_TYPES (256 * KIB)
/* What a reader asks for ahead of the signal, where a bound says little of a block's length. */
#define LIKELY_BYTES 256

static shape shape_of(const operation *wanted)
{
    const reduction *how = wanted->reduction;
    return (shape){wanted->collective,       wanted->root,          wanted->in_place,
                   !how || how->commutative, wanted->bytes,         how ? how->element : 1,
                   wanted->input_blocks,     wanted->output_blocks, wanted->graph};
}

static question question_of(const coll_team *team, const operation *wanted, uint64_t flags)
{
    shape call = shape_of(wanted);
    resources where = team_resources(team);
    where.single_copy &= !(flags & KEY_NO_SINGLE_COPY);
    const choice *preferred = team->preferred ? &team->preferred[wanted->collective] : NULL;
    bool is_variant = flags & KEY_VARIANT;
    return (question){workload_of(&call, where),
                      !wanted->reduction || wanted->reduction->exact,
                      flags & KEY_INTERNAL,
                      preferred && choice_is_made(preferred) ? preferred : NULL,
                      is_variant ? team->profile.trial : NULL,
                      is_variant && !team->profile.trial};
}

question question_for(const coll_team *team, const operation *wanted)
{
    return question_of(team, wanted, 0);
}

static decision decide_for(coll_team *team, const question *asked)
{
    plan_cache *cache = &team->cache;
    if (!cache->decisions && cache->additions == ADDITIONS_WITHOUT_MEMO)
        cache->decisions = calloc(1, sizeof *cache->decisions);
    float_mode programs = float_mode_reset();
    decision made = cache->decisions ? decide_again(team->job->policy, asked, cache->decisions)
                                     : decide(team->job->policy, asked);
    float_mode_restore(&programs);
    return made;
}

length_limits limits_for(coll_team *team, const operation *wanted, uint64_t flags)
{
    question asked = question_of(team, wanted, flags & KEY_VARIANT);
    decision made = decide_for(team, &asked);
    return made.choice.host || team->size == 1
               ? (length_limits){{0, LONGEST_BLOCK}}
               : configuration_limits(&made.choice.configuration, &asked.work);
}

const algorithm *algorithm_for(coll_team *team, const operation *wanted)
{
    question asked = question_of(team, wanted, 0);
    return decide_for(team, &asked).choice.configuration.algorithm;
}

log_entry log_entry_for(const operation *wanted, bool internal, int ranks)
{
    return internal ? log_entry_of((signature){.collective = INTERNAL_CALL, .bytes = wanted->bytes},
                                   wanted->collective)
                    : log_entry_of(signature_of(wanted, ranks), arithmetic_of(wanted->reduction));
}

static plan *build_plan(const coll_team *team, shape call, plan_key key, resources where,
                        const configuration *how)
{
    extent few[2 * FEW_RANKS], *room = few;
    if (key.rest & KEY_NUMBERED) {
        size_t count = (size_t)blocks_on_side(call.graph, false, team->size) +
                       (size_t)blocks_on_side(call.graph, true, team->size);
        if (count > LENGTH(few) && !(room = malloc(count * sizeof *room)))
            return NULL;
        call_bounds bounds = {collective_hides_sizes(call.collective) ? 0 : key.bytes,
                              team->cache.limits[call.collective]};
        call = shape_with_numbered_blocks(&call, key.rest & KEY_BOUNDED ? &bounds : NULL,
                                          team->size, team->rank, room);
    }
    plan *steps = plan_build(&call, where, how, team->rank);
    if (room != few)
        free(room);
    return steps;
}

/* Whether the outputs of the ranks that share this one's last cache would more than fill it. */
static bool outgrows_cache(const coll_team *team, size_t output)
{
    const layout *ranks = team->transport.layout;
    const locality *mine = layout_locality(ranks, team->rank);
    size_t sharing = 0;
    int node = ranks->nodes.part_of[team->rank];
    if (!mine->last_cache_bytes || output < WORTH_STREAMING)
        return false;
    for (int i = 0; i < part_size(&ranks->nodes, node); i++)
        sharing +=
            layout_locality(ranks, part_members(&ranks->nodes, node)[i])->cache == mine->cache;
    return output >= mine->last_cache_bytes / larger(sharing, 1);
}

static program program_for(const coll_team *team, const operation *wanted, plan_key key,
                           plan *steps)
{
    const partition *nodes = &team->transport.layout->nodes;
    program made = program_of(steps, wanted->reduction, team->transport.local_rank,
                              part_size(nodes, nodes->part_of[team->rank]));
    made.is_numbered = key.rest & KEY_NUMBERED;
    bool has_output = wanted->output_blocks || !collective_is_irregular(wanted->collective) ||
                      !collective_splits_output(wanted->collective);
    made.streams_output =
        has_output && outgrows_cache(team, operation_side_bytes(wanted, true, team->size));
    bool has_loose_bounds = key.rest & KEY_BOUNDED && collective_hides_sizes(wanted->collective);
    for (step *now = steps->steps; has_loose_bounds && now < steps->steps + steps->step_count;
         now++)
        if (now->kind == STEP_AWAIT)
            now->bytes = smaller(now->bytes, LIKELY_BYTES);
    return made;
}

/* For a bcast or an allgatherv, whose key has the bound and the size class of the mean. */
static bool takes_bounds(const coll_team *team, const question *asked, const decision *made,
                         plan_key key)
{
    workload padded = asked->work;
    padded.bytes = key.bytes;
    return !made->choice.host && size_class_is_decided_alike(team->job->policy, &asked->work) &&
           configuration_takes_bounds(&made->choice.configuration, &padded) &&
           !configuration_refusal(&made->choice.configuration, &padded);
}

static bool asks_about_types(const coll_team *team, const workload *work, const decision *made)
{
    return team->job->policy->has_host && made->choice.configuration.method == METHOD_DIRECT &&
           work->resources.single_copy && work->resources.layout->nodes.count == 1 &&
           work->bytes > WORTH_ASKING_ABOUT_TYPES && made->source.ground >= GROUND_RULE;
}

/* Returns false without memory. */
static bool fill_entry(coll_team *team, const operation *wanted, cached_plan *entry)
{
    plan_key key = entry->key;
    question asked = question_of(team, wanted, key.rest);
    entry->logs_each_call = key.rest & KEY_BOUNDED && !collective_hides_sizes(wanted->collective);
    if (entry->logs_each_call)
        asked.work.bytes = call_class(wanted->collective, asked.work.bytes);
    decision made = decide_for(team, &asked);
    if ((entry->refuses_bounds = entry->logs_each_call && !takes_bounds(team, &asked, &made, key)))
        return true;
    entry->logged = log_entry_for(wanted, asked.internal, team->size);
    entry->does_nothing = collective_does_nothing(wanted->collective, wanted->bytes);
    if (settings_need_profile(team->job->settings) && !asked.internal)
        entry->served_by = served_by_for(choice_text(&made.choice).text,
                                         decision_advice(team->job->policy, &made).text);
    if (made.choice.host)
        return true;
    shape call = shape_of(wanted);
    call.commutative &= !made.keep_rank_order;
    plan *steps = build_plan(team, call, key, asked.work.resources, &made.choice.configuration);
    if (steps)
        entry->program = program_for(team, wanted, key, steps);
    entry->asks_about_types = !asked.internal && asks_about_types(team, &asked.work, &made);
    return steps;
}

cached_plan *plan_make(coll_team *team, const operation *wanted, plan_key key, key_words words)
{
    cached_plan *entry = cached_plan_create(key, words);
    if (entry && !fill_entry(team, wanted, entry)) {
        cached_plan_release(entry);
        return NULL;
    }
    if (entry)
        plan_cache_add(&team->cache, entry);
    return entry;
}
