#include "tuning/decision.h"

#include "algorithms/registry.h"

#include <stdio.h>
#include <string.h>

/* Makes the decision, if the choice accepts the call. */
static bool offer(const policy *rules, const workload *work, const choice *wanted, source from,
                  decision *made)
{
    const char *refusal = !wanted->host     ? recipe_refusal(&wanted->recipe, work)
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
        made->choice.recipe = recipe_complete(rules, wanted->recipe, work);
    return true;
}

static bool offer_settings(const policy *rules, const question *asked, decision *made)
{
    const workload *work = &asked->work;
    const choice *override = &rules->overrides[work->collective];
    if (rules->disabled[work->collective] &&
        offer(rules, work, &(choice){.host = true}, (source){GROUND_DISABLED}, made))
        return true;
    if (rules->reproducible && !asked->exact) {
        made->keep_rank_order = true;
        choice tree = {.recipe.algorithm = registry_find(work->collective, "binomial")};
        return offer(rules, work, &tree, (source){GROUND_REPRODUCIBLE}, made);
    }
    return (asked->preferred &&
            offer(rules, work, asked->preferred, (source){GROUND_PREFERRED}, made)) ||
           (choice_is_made(override) &&
            offer(rules, work, override, (source){GROUND_OVERRIDE}, made));
}

static bool offer_rules(const policy *rules, const table *from, const workload *work,
                        decision *made)
{
    for (int i = 0; i < from->rule_count[work->collective]; i++) {
        const rule *entry = &from->rules[work->collective][i];
        if (rule_matches(entry, work) &&
            offer(rules, work, &entry->choice, (source){GROUND_RULE, from, entry->number}, made))
            return true;
    }
    return false;
}

decision decide(const policy *rules, const question *asked)
{
    decision made = {0};
    if (!asked->internal && offer_settings(rules, asked, &made))
        return made;
    for (int i = asked->internal ? BUILTIN_TABLE : 0; i < TABLES; i++)
        if (offer_rules(rules, &rules->tables[i], &asked->work, &made))
            return made;
    made.choice.recipe = recipe_cheapest(rules, &asked->work);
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
