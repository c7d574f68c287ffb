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
           (choice_is_made(override) &&
            try_choice(rules, work, override, (source){GROUND_OVERRIDE}, made));
}

static bool try_rules(const policy *rules, const table *from, const workload *work, decision *made)
{
    for (int i = 0; i < from->rule_count[work->collective]; i++) {
        const rule *entry = &from->rules[work->collective][i];
        if (rule_matches(entry, work) &&
            try_choice(rules, work, &entry->choice, (source){GROUND_RULE, from, entry->number},
                       made))
            return true;
    }
    return false;
}

decision decide(const policy *rules, const question *asked)
{
    decision made = {0};
    if (!asked->internal && try_settings(rules, asked, &made))
        return made;
    for (int i = asked->internal ? BUILTIN_TABLE : 0; i < TABLES; i++)
        if (try_rules(rules, &rules->tables[i], &asked->work, &made))
            return made;
    made.choice.configuration = configuration_cheapest(rules, &asked->work);
    made.source.ground = GROUND_COST;
    return made;
}

static phrase source_text(source from)
{
    static const char *const grounds[] = {
        "", "COLL_DISABLE", "COLL_REPRODUCIBLE", "the program's choice", "COLL_ALGORITHM",
        "", "lowest cost"};
    phrase text;
    if (from.ground == GROUND_RULE)
        snprintf(text.text, sizeof text.text, "%.40s rule %d", basename(from.table->name),
                 from.rule);
    else
        snprintf(text.text, sizeof text.text, "%s", grounds[from.ground]);
    return text;
}

phrase decision_why(const decision *made)
{
    phrase why = source_text(made->source);
    size_t used = strlen(why.text);
    if (made->refusal)
        snprintf(why.text + used, sizeof why.text - used, "; %.52s was passed over: %s",
                 source_text(made->passed_over).text, made->refusal);
    return why;
}
