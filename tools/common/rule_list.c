#include "tools/common/rule_list.h"

#include <stdlib.h>

_Static_assert(COLLECTIVES <= 32, "a collective_set has a bit for each");

static bool accepts_all(collective kind, const rule *entry)
{
    const algorithm *taker = entry->choice.configuration.algorithm;
    return taker && !taker->hierarchy && !(taker->needs_commutative && collective_reduces(kind));
}

coll_status rule_list_of(const table *loaded, rule_list *list)
{
    *list = (rule_list){0};
    int count = 0;
    for (collective kind = 0; kind < COLLECTIVES; kind++)
        if (loaded->rule_count[kind])
            count = more(count, loaded->rules[kind][loaded->rule_count[kind] - 1].number);
    if (!(list->rules = calloc((size_t)count + 1, sizeof *list->rules)))
        return fail_for_memory();
    list->count = count;
    for (collective kind = 0; kind < COLLECTIVES; kind++) {
        for (int i = 0; i < loaded->rule_count[kind]; i++) {
            const rule *entry = &loaded->rules[kind][i];
            listed_rule *listed = &list->rules[entry->number - 1];
            if (!listed->named)
                *listed = (listed_rule){.choice = hash_text(0, choice_text(&entry->choice).text),
                                        .conditions = *entry};
            listed->named |= 1U << kind;
            listed->takes_all |= (collective_set)accepts_all(kind, entry) << kind;
        }
    }
    return COLL_OK;
}

static inline bool covers(const rule *wide, const rule *narrow)
{
    for (int by = 0; by < MEASURES; by++)
        if (wide->most[by] < narrow->most[by] ||
            wide->least[by] > larger(narrow->least[by], by != BY_BYTES))
            return false;
    return (!wide->link || wide->link == narrow->link) && wide->if_crowded >= narrow->if_crowded &&
           wide->if_uncrowded >= narrow->if_uncrowded;
}

collective_set rules_covering(rule_list list, const listed_rule *narrow, collective_set wanted)
{
    collective_set left = wanted;
    for (const listed_rule *wide = list.rules; left && wide < list.rules + list.count; wide++)
        if (wide->named & left && covers(&wide->conditions, &narrow->conditions))
            left &= ~wide->named;
    return wanted & ~left;
}

collective_set rules_hiding(rule_list list, const listed_rule *later, collective_set wanted,
                            int takers[COLLECTIVES])
{
    collective_set left = wanted;
    for (const listed_rule *first = list.rules; left && first < list.rules + list.count; first++) {
        collective_set taken =
            left & (first->choice == later->choice ? first->named : first->takes_all);
        if (!taken || !covers(&first->conditions, &later->conditions))
            continue;
        left &= ~taken;
        for (collective kind = 0; takers && kind < COLLECTIVES; kind++)
            if (taken >> kind & 1)
                takers[kind] = first->conditions.number;
    }
    return wanted & ~left;
}
