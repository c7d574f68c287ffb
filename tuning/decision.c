#include "tuning/decision.h"

#include "algorithms/registry.h"

#include <stdio.h>
#include <string.h>

/* Returns why the choice cannot serve the call, or NULL. A setting or a rule may change the order
 * of sums, unless COLL_REPRODUCIBLE is set. Measuring never may. */
static const char *refusal_of(const policy *rules, const workload *work, const choice *wanted,
                              ground why)
{
    const char *refusal = !wanted->host     ? configuration_refusal(&wanted->configuration, work)
                          : rules->has_host ? NULL
                                            : "there is no host MPI";
    bool needs_order = why == GROUND_MEASURED || (rules->reproducible && why != GROUND_DISABLED);
    if (refusal || !needs_order || choice_keeps_order(wanted, work))
        return refusal;
    return rules->reproducible ? "COLL_REPRODUCIBLE rules its order of sums out"
                               : "it adds in another order";
}

/* Fills in the decision and returns true if the choice accepts the call. Otherwise records the
 * refusal, if it is the first. */
static bool try_choice(const policy *rules, const workload *work, const choice *wanted, source from,
                       decision *made)
{
    const char *refusal = refusal_of(rules, work, wanted, from.ground);
    if (refusal) {
        if (!made->refusal) {
            made->passed_over = from;
            made->refusal = refusal;
        }
        return false;
    }
    made->choice = *wanted;
    made->source = from;
    if (!wanted->host && from.ground != GROUND_MEASURED)
        made->choice.configuration = configuration_complete(rules, wanted->configuration, work);
    return true;
}

static bool try_settings(const policy *rules, const workload *work, steering steer, decision *made)
{
    const choice *override = &rules->overrides[work->collective];
    return (rules->disabled[work->collective] &&
            try_choice(rules, work, &(choice){.host = true}, (source){GROUND_DISABLED}, made)) ||
           (steer.preferred &&
            try_choice(rules, work, steer.preferred, (source){GROUND_PREFERRED}, made)) ||
           (choice_is_made(override) && steer.measured != BUILTIN_CHOICE &&
            try_choice(rules, work, override, (source){GROUND_OVERRIDE}, made));
}

static bool try_measured(const policy *rules, const workload *work, steering steer, decision *made)
{
    if (steer.measured <= BUILTIN_CHOICE)
        return false;
    choice wanted = choice_decode(work->collective, steer.measured);
    return try_choice(rules, work, &wanted, (source){GROUND_MEASURED}, made);
}

static bool try_rules(const policy *rules, const table *from, const workload *work, decision *made)
{
    for (int i = 0; i < from->rule_count[work->collective]; i++) {
        const rule *entry = &from->rules[work->collective][i];
        if (rule_matches(entry, work, rules->link.kind) &&
            try_choice(rules, work, &entry->choice, (source){GROUND_RULE, from, entry->number},
                       made))
            return true;
    }
    return false;
}

static decision decide_exactly(const policy *rules, const workload *work, steering steer)
{
    decision made = {0};
    if (!steer.internal && try_settings(rules, work, steer, &made))
        return made;
    if (rules->tunes && try_measured(rules, work, steer, &made))
        return made;
    for (int i = 0; i < TABLES && !steer.internal && steer.measured != BUILTIN_CHOICE; i++)
        if (try_rules(rules, &rules->tables[i], work, &made))
            return made;
    if (try_measured(rules, work, steer, &made))
        return made;
    made.choice.configuration = configuration_cheapest(rules, work);
    made.source.ground = GROUND_COST;
    return made;
}

bool size_class_is_decided_alike(const policy *rules, const workload *work)
{
    size_t largest = call_class(work->collective, work->bytes);
    for (const table *from = rules->tables; from < rules->tables + TABLES; from++) {
        for (int i = 0; i < from->rule_count[work->collective]; i++) {
            const rule *entry = &from->rules[work->collective][i];
            size_t last_before[] = {entry->least[BY_BYTES] - 1, entry->most[BY_BYTES]};
            for (size_t edge = 0; edge < LENGTH(last_before); edge++)
                if (last_before[edge] < largest &&
                    call_class(work->collective, last_before[edge]) == largest)
                    return false;
        }
    }
    return true;
}

static decision decide_for_class(const policy *rules, const workload *work, steering steer)
{
    workload largest = *work;
    largest.bytes = call_class(work->collective, work->bytes);
    return decide_exactly(rules, &largest, steer);
}

/* Returns the decision made for the size class, unless its configuration refuses this exact length.
 * That can happen with very little shared memory. */
static decision unless_refused(const policy *rules, const workload *work, steering steer,
                               const decision *made)
{
    bool holds = !made->choice.configuration.algorithm ||
                 work->bytes == call_class(work->collective, work->bytes) ||
                 !configuration_refusal(&made->choice.configuration, work);
    return holds ? *made : decide_exactly(rules, work, steer);
}

decision decide(const policy *rules, const workload *work, steering steer)
{
    if (!size_class_is_decided_alike(rules, work))
        return decide_exactly(rules, work, steer);
    decision made = decide_for_class(rules, work, steer);
    return unless_refused(rules, work, steer, &made);
}

decision decide_again(const policy *rules, const workload *work, steering steer,
                      decision_memo *memo)
{
    if (steer.measured)
        return decide(rules, work, steer);
    uint64_t bytes = call_class(work->collective, work->bytes),
             rest = work->element << 16 | (uint64_t)work->collective << 5 |
                    (uint64_t)work->resources.single_copy << 4 | (uint64_t)work->commutative << 3 |
                    (uint64_t)work->order << 1 | steer.internal;
    size_t place = (hash_word(hash_word(1, bytes), rest) >> 32) % LENGTH(memo->places);
    if (memo->places[place].bytes != bytes || memo->places[place].rest != rest ||
        !choice_is_made(&memo->places[place].made.choice)) {
        if (!size_class_is_decided_alike(rules, work))
            return decide_exactly(rules, work, steer);
        memo->places[place].bytes = bytes;
        memo->places[place].rest = rest;
        memo->places[place].made = decide_for_class(rules, work, steer);
    }
    return unless_refused(rules, work, steer, &memo->places[place].made);
}

static phrase source_text(source from)
{
    static const char *const grounds[] = {
        "", "COLL_DISABLE", "the program's choice", "COLL_ALGORITHM",
        "", "measuring",    "lowest cost"};
    phrase text;
    if (from.ground == GROUND_RULE)
        snprintf(text.text, sizeof text.text, "%.40s rule %d", basename(from.table->name),
                 from.rule);
    else
        snprintf(text.text, sizeof text.text, "%s", grounds[from.ground]);
    return text;
}

static phrase with_refusal(phrase why, phrase passed_over, const char *refusal)
{
    size_t used = strlen(why.text);
    snprintf(why.text + used, sizeof why.text - used, "; %.52s was passed over: %s",
             passed_over.text, refusal);
    return why;
}

phrase decision_why(const decision *made)
{
    phrase why = source_text(made->source);
    return made->refusal ? with_refusal(why, source_text(made->passed_over), made->refusal) : why;
}

phrase decision_advice(const decision *made)
{
    phrase why = made->source.ground == GROUND_COST       ? (phrase){"the default"}
                 : made->source.ground == GROUND_MEASURED ? (phrase){"the fastest in measuring"}
                                                          : source_text(made->source);
    return made->refusal ? with_refusal(why, source_text(made->passed_over), made->refusal) : why;
}
