#include "tools/common/table_lint.h"

#include "tuning/candidates.h"

#include <limits.h>
#include <stdio.h>

bool rule_covers(const rule *wide, const rule *narrow)
{
    for (int by = 0; by < MEASURES; by++)
        if (wide->least[by] > larger(narrow->least[by], by != BY_BYTES) ||
            wide->most[by] < narrow->most[by])
            return false;
    return (!wide->link || wide->link == narrow->link) && wide->if_crowded >= narrow->if_crowded &&
           wide->if_uncrowded >= narrow->if_uncrowded;
}

bool rule_hides(collective kind, const rule *first, const rule *second)
{
    const algorithm *taker = first->choice.configuration.algorithm;
    bool accepts_all =
        taker && !taker->hierarchy && !(taker->needs_commutative && collective_reduces(kind));
    return rule_covers(first, second) &&
           (accepts_all || choices_equal(&first->choice, &second->choice));
}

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

/* Why the rule is idle for this collective; or an empty text. */
static phrase fault_of(const table *loaded, collective kind, int index)
{
    const rule *entry = &loaded->rules[kind][index];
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
    for (const rule *earlier = loaded->rules[kind]; !*fault.text && earlier < entry; earlier++)
        if (rule_hides(kind, earlier, entry))
            snprintf(fault.text, sizeof fault.text, "rule %d takes all its calls first",
                     earlier->number);
    return fault;
}

void table_lint(const table *loaded, lint_warner *warn, void *context)
{
    int next[COLLECTIVES] = {0};
    for (int number = 1;; number++) {
        int named = 0, idle = 0;
        phrase fault = {""};
        collective example = 0;
        for (collective kind = 0; kind < COLLECTIVES; kind++) {
            if (next[kind] == loaded->rule_count[kind] ||
                loaded->rules[kind][next[kind]].number != number)
                continue;
            named++;
            phrase found = fault_of(loaded, kind, next[kind]++);
            if (*found.text && !idle++) {
                fault = found;
                example = kind;
            }
        }
        if (!named)
            return;
        /* A rule for all collectives is meant for those that it suits. */
        bool is_for_all = named >= DENSE_COLLECTIVES;
        if (!idle || (is_for_all && idle < named))
            continue;
        char text[2 * sizeof fault];
        snprintf(text, sizeof text, "it can never match%s%s: %s", is_for_all ? "" : " for ",
                 is_for_all ? "" : collective_names[example], fault.text);
        warn(number, text, context);
    }
}
