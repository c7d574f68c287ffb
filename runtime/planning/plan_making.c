#include "runtime/planning/plan_making.h"

#include "algorithms/build.h"
#include "runtime/planning/shared_plans.h"
#include "support/system/float_mode.h"
#include "transport/shared_memory/copying.h"

/* Above this length the ranks first agree whether any has a type with holes, and if so do without
 * single copies. In a shorter call, blocks with holes simply go as messages. */
#define WORTH_ASKING_ABOUT_TYPES (256 * KIB)

workload workload_for(const coll_team *team, const operation *wanted)
{
    shape call = shape_of(wanted, team->job->policy->reproducible);
    return workload_of(&call, team_resources(team));
}

const choice *preferred_choice(const coll_team *team, collective kind)
{
    return team->preferred && choice_is_made(&team->preferred[kind]) ? &team->preferred[kind]
                                                                     : NULL;
}

static decision decide_for(coll_team *team, const workload *work, uint64_t flags)
{
    steering steer = {flags & KEY_INTERNAL, preferred_choice(team, work->collective),
                      key_choice(flags)};
    plan_cache *cache = &team->cache;
    plan_cache_add_memo(cache);
    float_mode programs = float_mode_reset();
    decision made = cache->decisions
                        ? decide_again(team->job->policy, work, steer, cache->decisions)
                        : decide(team->job->policy, work, steer);
    float_mode_restore(&programs);
    return made;
}

length_limits limits_for(coll_team *team, const operation *wanted, uint64_t flags)
{
    workload work = workload_for(team, wanted);
    decision made = decide_for(team, &work, key_flags_of(key_choice(flags)));
    if (!choice_is_made(&made.choice))
        return (length_limits){0};
    return made.choice.host || team->size == 1
               ? (length_limits){{0, LONGEST_BLOCK}}
               : configuration_limits(&made.choice.configuration, &work);
}

decision usual_decision(coll_team *team, const operation *wanted)
{
    workload work = workload_for(team, wanted);
    team_claim_plans(team);
    decision made = decide_for(team, &work, 0);
    plan_cache_unclaim(&team->cache);
    return made;
}

log_entry log_entry_for(const operation *wanted, bool internal, int ranks)
{
    return internal ? log_entry_of((signature){.collective = INTERNAL_CALL, .bytes = wanted->bytes},
                                   wanted->collective)
                    : log_entry_of(signature_of(wanted, ranks), arithmetic_of(wanted->reduction));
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
                           resources where, const decision *made)
{
    recipe how = {made->choice.configuration,
                  where,
                  {collective_hides_sizes(wanted->collective) ? 0 : key.bytes,
                   team->cache.limits[wanted->collective]},
                  key.rest & KEY_NUMBERED,
                  key.rest & KEY_BOUNDED,
                  team->job->policy->reproducible};
    program built = program_build(&how, wanted, team->rank);
    bool has_output = wanted->output_blocks || !collective_is_irregular(wanted->collective) ||
                      !collective_splits_output(wanted->collective);
    built.streams_output =
        has_output && outgrows_cache(team, operation_side_bytes(wanted, true, team->size));
    return built;
}

/* Ranks may differ in the length of a short bcast, as long as they have chosen alike. */
static uint64_t hash_without_length(const operation *wanted, const configuration *how)
{
    uint64_t choice_hash =
        hash_text(hash_text(hash_word(how->method, (uint64_t)how->radix), how->algorithm->name),
                  how->network ? how->network->name : NULL);
    return hash_word(choice_hash, (uint64_t)wanted->root);
}

/* Whether a bcast or an allgatherv can use a plan that is built for the bound in its key. */
static bool takes_bounds(const coll_team *team, const workload *work, const decision *made,
                         plan_key key)
{
    workload padded = *work;
    padded.bytes = key.bytes;
    return !made->choice.host && size_class_is_decided_alike(team->job->policy, work) &&
           configuration_takes_bounds(&made->choice.configuration, &padded) &&
           !configuration_refusal(&made->choice.configuration, &padded);
}

static bool asks_about_types(const coll_team *team, const workload *work, const decision *made)
{
    return team->job->policy->has_host && made->choice.configuration.method == METHOD_DIRECT &&
           work->resources.single_copy && work->resources.layout->nodes.count == 1 &&
           work->bytes > WORTH_ASKING_ABOUT_TYPES && made->source.ground >= GROUND_RULE;
}

/* Decides on the call, and builds its plan. Returns false if out of memory. */
static bool fill_entry(coll_team *team, const operation *wanted, cached_plan *entry)
{
    plan_key key = entry->key;
    workload work = workload_for(team, wanted);
    work.resources.single_copy &= !(key.rest & KEY_NO_SINGLE_COPY);
    bool internal = key.rest & KEY_INTERNAL;
    entry->logs_each_call = key.rest & KEY_BOUNDED && !collective_hides_sizes(wanted->collective);
    if (entry->logs_each_call)
        work.bytes = call_class(wanted->collective, work.bytes);
    decision made = decide_for(team, &work, key.rest);
    if (!choice_is_made(&made.choice))
        return false;
    if ((entry->refuses_bounds = entry->logs_each_call && !takes_bounds(team, &work, &made, key)))
        return true;
    entry->logged = log_entry_for(wanted, internal, team->size);
    entry->does_nothing = collective_does_nothing(wanted->collective, wanted->bytes);
    if (settings_need_profile(team->job->settings) && !internal)
        entry->served_by =
            served_by_for(choice_text(&made.choice).text, decision_advice(&made).text);
    if (made.choice.host)
        return true;
    entry->program = program_for(team, wanted, key, work.resources, &made);
    entry->program.follows_root &= !internal && team->job->policy->has_host;
    if (entry->program.follows_root)
        entry->logged.hash = hash_without_length(wanted, &made.choice.configuration);
    entry->asks_about_types = !internal && asks_about_types(team, &work, &made);
    if (entry->program.plan)
        entry->bytes += plan_bytes(entry->program.plan);
    return entry->program.plan;
}

cached_plan *plan_make(coll_team *team, const operation *wanted, plan_key key, key_words words)
{
    bool is_regular = !collective_is_irregular(wanted->collective);
    cached_plan *entry = is_regular ? shared_plan_find(team, key) : NULL;
    if (!entry) {
        if (!(entry = cached_plan_create(key, words)))
            return NULL;
        if (!fill_entry(team, wanted, entry)) {
            cached_plan_release(entry);
            return NULL;
        }
        if (is_regular)
            shared_plan_offer(team, entry);
    }
    plan_cache_add(&team->cache, entry);
    return entry;
}
