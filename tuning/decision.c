#include "tuning/decision.h"

#include "algorithms/registry.h"

#include <stdio.h>
#include <string.h>

/* Makes the decision, if the choice accepts the call. */
static bool try_choice(const policy *rules, const workload *work, const choice *wanted, source from,
                       decision *made)
{
    const char *refusal = !wanted->host     ? configuration_refusal(&wanted->configuration, work)
                          : rules->has_host ? NULL
                                            : "there is no host MPI";
    if (refusal) {
        if (!made->refusal) {
            made->passed_over = from;
            made->refusal = refusal;
        }
        return false;
    }
    made->choice = *wanted;
    made->source = from;
    if (!wanted->host)
        made->choice.configuration = configuration_complete(rules, wanted->configuration, work);
    return true;
}

static bool try_settings(const policy *rules, const question *asked, decision *made)
{
    const workload *work = &asked->work;
    const choice *override = &rules->overrides[work->collective];
    if (rules->disabled[work->collective] &&
        try_choice(rules, work, &(choice){.host = true}, (source){GROUND_DISABLED}, made))
        return true;
    if (rules->reproducible && !asked->exact) {
        made->keep_rank_order = true;
        choice tree = {.configuration.algorithm = registry_find(work->collective, "binomial")};
        return try_choice(rules, work, &tree, (source){GROUND_REPRODUCIBLE}, made);
    }
    return (asked->preferred &&
            try_choice(rules, work, asked->preferred, (source){GROUND_PREFERRED}, made)) ||
           (choice_is_made(override) && !asked->builtin_only &&
            try_choice(rules, work, override, (source){GROUND_OVERRIDE}, made));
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

static decision decide_exactly(const policy *rules, const question *asked)
{
    decision made = {0};
    if (!asked->internal && try_settings(rules, asked, &made))
        return made;
    if (asked->trial &&
        try_choice(rules, &asked->work, asked->trial, (source){GROUND_TRIAL}, &made))
        return made;
    for (int i = asked->internal || asked->builtin_only ? BUILTIN_TABLE : 0; i < TABLES; i++)
        if (try_rules(rules, &rules->tables[i], &asked->work, &made))
            return made;
    made.choice.configuration = configuration_cheapest(rules, &asked->work);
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

static decision decide_for_class(const policy *rules, const question *asked)
{
    question largest = *asked;
    largest.work.bytes = call_class(asked->work.collective, asked->work.bytes);
    return decide_exactly(rules, &largest);
}

/* With very little shared memory, a configuration may refuse some lengths of a class. */
static decision unless_refused(const policy *rules, const question *asked, const decision *made)
{
    bool holds = made->choice.host ||
                 asked->work.bytes == call_class(asked->work.collective, asked->work.bytes) ||
                 !configuration_refusal(&made->choice.configuration, &asked->work);
    return holds ? *made : decide_exactly(rules, asked);
}

decision decide(const policy *rules, const question *asked)
{
    if (!size_class_is_decided_alike(rules, &asked->work))
        return decide_exactly(rules, asked);
    decision made = decide_for_class(rules, asked);
    return unless_refused(rules, asked, &made);
}

decision decide_again(const policy *rules, const question *asked, decision_memo *memo)
{
    const workload *work = &asked->work;
    if (asked->trial || asked->builtin_only)
        return decide(rules, asked);
    uint64_t bytes = call_class(work->collective, work->bytes),
             rest = work->element << 16 | (uint64_t)work->collective << 4 |
                    (uint64_t)work->resources.single_copy << 3 | (uint64_t)work->commutative << 2 |
                    (uint64_t)asked->exact << 1 | asked->internal;
    size_t place = (hash_word(hash_word(1, bytes), rest) >> 32) % LENGTH(memo->places);
    if (memo->places[place].bytes != bytes || memo->places[place].rest != rest) {
        if (!size_class_is_decided_alike(rules, work))
            return decide_exactly(rules, asked);
        memo->places[place].bytes = bytes;
        memo->places[place].rest = rest;
        memo->places[place].made = decide_for_class(rules, asked);
    }
    return unless_refused(rules, asked, &memo->places[place].made);
}

static phrase source_text(source from)
{
    static const char *const grounds[] = {
        "", "COLL_DISABLE", "COLL_REPRODUCIBLE", "the program's choice", "COLL_ALGORITHM",
        "", "COLL_TUNE",    "lowest cost"};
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

static bool is_libcolls_own(const policy *rules, source from)
{
    return from.ground == GROUND_COST || from.table == &rules->tables[BUILTIN_TABLE];
}

phrase decision_advice(const policy *rules, const decision *made)
{
    phrase why = is_libcolls_own(rules, made->source)
                     ? (phrase){"the default; COLL_TUNE tries others"}
                     : source_text(made->source);
    if (!made->refusal)
        return why;
    return with_refusal(why,
                        is_libcolls_own(rules, made->passed_over) ? (phrase){"the usual algorithm"}
                                                                  : source_text(made->passed_over),
                        made->refusal);
}
