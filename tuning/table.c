#include "tuning/table.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const measure_names[MEASURES] = {"bytes", "ranks", "nodes", "ranks_per_node"};

coll_status table_read(const char *path, table *loaded)
{
    return table_read_document(path, loaded, NULL);
}

coll_status table_parse(const char *name, const char *text, size_t bytes, table *loaded)
{
    return table_parse_document(name, text, bytes, loaded, NULL);
}

coll_status table_read_document(const char *path, table *loaded, struct json_t **document)
{
    *loaded = (table){0};
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail(COLL_ERROR_SETTING, "%s: %s", path, strerror(errno));
    char *text = malloc(TABLE_MOST_BYTES + 1);
    size_t bytes = text ? fread(text, 1, TABLE_MOST_BYTES + 1, file) : 0;
    coll_status status = !text          ? fail_for_memory()
                         : ferror(file) ? fail(COLL_ERROR_SETTING, "%s: %s", path, strerror(errno))
                                        : table_parse_document(path, text, bytes, loaded, document);
    fclose(file);
    free(text);
    return status;
}

coll_status table_builtin(table *loaded)
{
    static const unsigned char text[] = {
#include "builtin_table.inc"
    };
    return table_parse("built-in", (const char *)text, sizeof text, loaded);
}

void table_free(table *loaded)
{
    for (int kind = 0; kind < COLLECTIVES; kind++)
        free(loaded->rules[kind]);
    free(loaded->name);
    *loaded = (table){0};
}

bool rule_matches(const rule *entry, const workload *work)
{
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
    for (node_figure each = 0; each < NODE_FIGURES; each++)
        if (loaded->node.of[each] > 0)
            hash = hash_number(hash_word(hash, each), loaded->node.of[each]);
    for (int kind = 0; kind < COLLECTIVES; kind++) {
        for (int i = 0; i < loaded->rule_count[kind]; i++) {
            const rule *entry = &loaded->rules[kind][i];
            hash = hash_word(hash, (uint64_t)kind << 2 | (uint64_t)entry->if_crowded << 1 |
                                       entry->if_uncrowded);
            for (int by = 0; by < MEASURES; by++)
                hash = hash_word(hash_word(hash, entry->least[by]), entry->most[by]);
            hash = hash_text(hash, choice_text(&entry->choice).text);
        }
    }
    return hash;
}
