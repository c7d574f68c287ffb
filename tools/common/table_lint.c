#include "tools/common/table_lint.h"

#include "tools/common/rule_list.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static bool some_team_fits(const rule *entry)
{
    size_t least[MEASURES], most[MEASURES];
    for (int by = BY_RANKS; by < MEASURES; by++) {
        least[by] = larger(entry->least[by], 1);
        most[by] = smaller(entry->most[by], INT_MAX);
        if (least[by] > most[by])
            return false;
    }
    return least[BY_NODES] + least[BY_RANKS_PER_NODE] - 1 <= most[BY_RANKS] &&
           most[BY_NODES] * most[BY_RANKS_PER_NODE] >= least[BY_RANKS];
}

/* Why the rule is idle for this collective; or an empty text. `taker` is the number of an earlier
 * rule that takes all its calls, or 0. */
static phrase fault_of(const rule *entry, collective kind, int taker)
{
    if (!some_team_fits(entry))
        return (phrase){"no team has such numbers of ranks and nodes"};
    if (collective_hides_sizes(kind) &&
        (entry->least[BY_BYTES] > 0 || entry->most[BY_BYTES] < SIZE_MAX))
        return (phrase){"its ranks do not know each other's sizes, so no bound on bytes matches"};
    if (kind == BARRIER && entry->least[BY_BYTES] > 0)
        return (phrase){"a barrier has no bytes"};
    const configuration *how = &entry->choice.configuration;
    phrase fault = {""};
    if (how->method && how->algorithm->hierarchy->one_node_methods & 1U << how->method &&
        entry->least[BY_NODES] > 1)
        snprintf(fault.text, sizeof fault.text, "the %s method is for one node",
                 method_names[how->method]);
    else if (taker)
        snprintf(fault.text, sizeof fault.text, "rule %d takes all its calls first", taker);
    return fault;
}

coll_status table_lint(const table *loaded, lint_warner *warn, void *context)
{
    rule_list list;
    coll_status status = rule_list_of(loaded, &list);
    int next[COLLECTIVES] = {0};
    for (int number = 1; number <= list.count; number++) {
        const listed_rule *listed = &list.rules[number - 1];
        int named = 0, idle = 0, takers[COLLECTIVES] = {0};
        rules_hiding((rule_list){list.rules, number - 1}, listed, listed->named, takers);
        phrase fault = {""};
        collective example = 0;
        for (collective kind = 0; kind < COLLECTIVES; kind++) {
            if (!(listed->named >> kind & 1))
                continue;
            named++;
            phrase found = fault_of(&loaded->rules[kind][next[kind]++], kind, takers[kind]);
            if (*found.text && !idle++) {
                fault = found;
                example = kind;
            }
        }
        /* A rule for all collectives is meant for those that it suits. */
        bool is_for_all = named >= DENSE_COLLECTIVES;
        if (!idle || (is_for_all && idle < named))
            continue;
        char text[2 * sizeof fault];
        snprintf(text, sizeof text, "it can never match%s%s: %s", is_for_all ? "" : " for ",
                 is_for_all ? "" : collective_names[example], fault.text);
        warn(number, text, context);
    }
    free(list.rules);
    return status;
}
