#include "tools/common/table_merge.h"

#include "tools/common/table_lint.h"

#include <stdlib.h>
#include <string.h>

static coll_status table_of_rules(const char *name, json_t *rules, table *loaded)
{
    json_t *document = json_pack("{si sO}", "format", TABLE_FORMAT, "rules", rules);
    char *text = json_dumps(document, JSON_COMPACT);
    coll_status status = text ? table_parse(name, text, strlen(text), loaded) : fail_for_memory();
    free(text);
    json_decref(document);
    return status;
}

/* What the runs measured has the form of rules that lack an algorithm. */
static coll_status read_coverage(json_t *runs, table *covered)
{
    json_t *rules = json_array();
    for (size_t i = 0; i < json_array_size(runs); i++) {
        json_t *covers = table_value(json_array_get(runs, i), "covers");
        for (size_t j = 0; j < json_array_size(covers); j++) {
            json_t *entry = json_deep_copy(json_array_get(covers, j));
            json_object_set_new(entry, "algorithm", json_string("host"));
            json_array_append_new(rules, entry);
        }
    }
    coll_status status = table_of_rules("\"covers\" in \"measured\"", rules, covered);
    json_decref(rules);
    return status;
}

static bool is_replaced(collective kind, const rule *old, const table *covered, const table *newer)
{
    for (int i = 0; i < covered->rule_count[kind]; i++)
        if (rule_covers(&covered->rules[kind][i], old))
            return true;
    for (int i = 0; i < newer->rule_count[kind]; i++)
        if (rule_hides(kind, &newer->rules[kind][i], old))
            return true;
    return false;
}

/* Rules are copied as they were written, with their comments. */
static void add_rules(json_t *kept, json_t *written, const table *older, const table *covered,
                      const table *newer)
{
    int next[COLLECTIVES] = {0};
    for (size_t i = 0; i < json_array_size(written); i++) {
        json_t *entry = json_array_get(written, i), *names = json_array();
        size_t named = 0;
        for (collective kind = 0; kind < COLLECTIVES; kind++) {
            if (next[kind] == older->rule_count[kind] ||
                older->rules[kind][next[kind]].number != (int)i + 1)
                continue;
            named++;
            if (!is_replaced(kind, &older->rules[kind][next[kind]++], covered, newer))
                json_array_append_new(names, json_string(collective_names[kind]));
        }
        if (json_array_size(names) < named)
            json_object_set(entry, table_key(entry, "collective"), names);
        if (json_array_size(names))
            json_array_append(kept, entry);
        json_decref(names);
    }
}

static void add_once(json_t *list, json_t *value)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_array_get(list, i), value))
            return;
    json_array_append(list, value);
}

/* Takes a list's items, or a lone value, or NULL. */
static void add_all(json_t *list, json_t *values)
{
    for (size_t i = 0; i < json_array_size(values); i++)
        add_once(list, json_array_get(values, i));
    if (values && !json_is_array(values))
        add_once(list, values);
}

static void add_unless_there(json_t *head, json_t *older, const char *name)
{
    if (!json_object_get(head, name) && table_value(older, name))
        json_object_set(head, name, table_value(older, name));
}

typedef struct merger {
    json_t *head, *comments, *runs, *rules;
} merger;

static coll_status add_older(merger *so_far, const char *path)
{
    table older, covered = {0}, newer = {0};
    json_t *document = NULL;
    coll_status status = table_read_document(path, &older, &document);
    if (status == COLL_OK)
        status = read_coverage(so_far->runs, &covered);
    if (status == COLL_OK)
        status = table_of_rules("the merged table", so_far->rules, &newer);
    if (status == COLL_OK) {
        add_rules(so_far->rules, table_value(document, "rules"), &older, &covered, &newer);
        add_all(so_far->runs, table_value(document, "measured"));
        add_all(so_far->comments, table_value(document, "comment"));
        static const char *const single[] = {"$schema", "latency_us", "bandwidth_gb_per_s"};
        for (size_t i = 0; i < LENGTH(single); i++)
            add_unless_there(so_far->head, document, single[i]);
        for (node_figure each = 0; each < NODE_FIGURES; each++)
            add_unless_there(so_far->head, document, figure_keys[each].name);
    }
    json_decref(document);
    table_free(&older);
    table_free(&covered);
    table_free(&newer);
    return status;
}

coll_status table_merge(char *const *paths, int count, json_t **merged)
{
    merger all = {json_pack("{si}", "format", TABLE_FORMAT), json_array(), json_array(),
                  json_array()};
    coll_status status = COLL_OK;
    for (int i = count - 1; status == COLL_OK && i >= 0; i--)
        status = add_older(&all, paths[i]);
    if (json_array_size(all.comments))
        json_object_set(all.head, "comment", all.comments);
    json_decref(all.comments);
    json_object_set_new(all.head, "measured", all.runs);
    json_object_set_new(all.head, "rules", all.rules);
    if (status == COLL_OK)
        *merged = all.head;
    else
        json_decref(all.head);
    return status;
}
