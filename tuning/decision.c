#include "tuning/decision.h"

#include "algorithms/node/levels.h"
#include "algorithms/registry.h"

#include <stdio.h>
#include <string.h>

/* A message in a burst costs its rank this share of a latency. */
#define BURST_SHARE 0.25
/* Passing through a node's shared memory. */
#define NODE_LATENCY 0.5e-6
#define NODE_BANDWIDTH 20e9

static double seconds_of(const policy *rules, cost declared, int ranks_on_a_link)
{
    return (declared.rounds + declared.burst * BURST_SHARE) * rules->latency +
           declared.bytes * ranks_on_a_link / rules->bandwidth;
}

double recipe_seconds(const policy *rules, const recipe *how, const workload *work)
{
    const partition *nodes = &work->venue.layout->nodes;
    cost declared = recipe_cost(how, work);
    /* A node's ranks share its link, and wait for each other there. */
    if (!how->algorithm->methods || how->method == METHOD_DIRECT)
        return seconds_of(rules, declared, nodes->largest) *
               (1 + BURST_SHARE * (nodes->largest > 1));
    double inside = nodes->count > 1 ? NODE_LATENCY + (double)work->bytes / NODE_BANDWIDTH : 0;
    return seconds_of(rules, declared, levels_of(work, how).carriers) + inside;
}

recipe recipe_complete(const policy *rules, recipe how, const workload *work)
{
    if (!how.algorithm->methods || how.network || !work->venue.slot_limit ||
        work->venue.layout->nodes.count == 1)
        return how;
    workload network = levels_network_work(work, &how);
    double least = 0;
    for (const registration *entry = NULL;
         network.ranks > 1 && (entry = registry_next(network.collective, entry));) {
        recipe between = {.algorithm = entry->algorithm, .radix = how.radix, .segment = SIZE_MAX};
        if (between.algorithm->methods || recipe_refusal(&between, &network))
            continue;
        double seconds = seconds_of(rules, recipe_cost(&between, &network), 1);
        if (!how.network || seconds < least) {
            how.network = between.algorithm;
            least = seconds;
        }
    }
    return how;
}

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

/* Every collective has an algorithm that accepts all calls. */
static recipe cheapest(const policy *rules, const workload *work)
{
    recipe best = {0};
    double least = 0;
    for (const registration *entry = NULL; (entry = registry_next(work->collective, entry));) {
        recipe how = {.algorithm = entry->algorithm};
        if (recipe_refusal(&how, work))
            continue;
        how = recipe_complete(rules, how, work);
        double seconds = recipe_seconds(rules, &how, work);
        if (!best.algorithm || seconds < least) {
            best = how;
            least = seconds;
        }
    }
    return best;
}

decision decide(const policy *rules, const question *asked)
{
    decision made = {0};
    if (!asked->internal && offer_settings(rules, asked, &made))
        return made;
    for (int i = asked->internal ? BUILTIN_TABLE : 0; i < TABLES; i++)
        if (offer_rules(rules, &rules->tables[i], &asked->work, &made))
            return made;
    made.choice.recipe = cheapest(rules, &asked->work);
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
