#include "tuning/table.h"

#include <stdlib.h>
#include <string.h>

const char *const measure_names[MEASURES] = {"bytes", "ranks", "nodes", "ranks_per_node"};

void table_free(table *loaded)
{
    for (int kind = 0; kind < COLLECTIVES; kind++)
        free(loaded->rules[kind]);
    free(loaded->name);
    *loaded = (table){0};
}

bool rule_matches(const rule *entry, const workload *work, link_kind link)
{
    if (entry->link && entry->link != link)
        return false;
    const layout *team = work->resources.layout;
    size_t values[MEASURES] = {work->bytes, (size_t)work->ranks, (size_t)team->nodes.count,
                               (size_t)team->nodes.largest};
    if (collective_hides_sizes(work->collective) &&
        (entry->least[BY_BYTES] > 0 || entry->most[BY_BYTES] < SIZE_MAX))
        return false;
    for (int i = 0; i < MEASURES; i++)
        if (values[i] < entry->least[i] || values[i] > entry->most[i])
            return false;
    return team->crowded ? entry->if_crowded : entry->if_uncrowded;
}

static uint64_t hash_number(uint64_t hash, double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return hash_word(hash, bits);
}

uint64_t table_fingerprint(const table *loaded)
{
    uint64_t hash = hash_number(hash_number(1, loaded->latency), loaded->bandwidth);
    hash =
        hash_number(hash_number(hash_number(hash, loaded->messages.send), loaded->messages.receive),
                    loaded->messages.rate);
    for (node_figure each = 0; each < NODE_FIGURES; each++)
        if (loaded->node.of[each] > 0)
            hash = hash_number(hash_word(hash, each), loaded->node.of[each]);
    for (int kind = 0; kind < COLLECTIVES; kind++) {
        for (int i = 0; i < loaded->rule_count[kind]; i++) {
            const rule *entry = &loaded->rules[kind][i];
            hash = hash_word(hash, (uint64_t)entry->link << 32 | (uint64_t)kind << 2 |
                                       (uint64_t)entry->if_crowded << 1 | entry->if_uncrowded);
            for (int by = 0; by < MEASURES; by++)
                hash = hash_word(hash_word(hash, entry->least[by]), entry->most[by]);
            hash = hash_text(hash, choice_text(&entry->choice).text);
        }
    }
    return hash;
}
