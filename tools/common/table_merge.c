#include "tools/common/table_merge.h"

#include "tools/common/rule_list.h"

#include <stdlib.h>
#include <string.h>

static coll_status list_of_rules(const char *name, json_t *rules, rule_list *list)
{
    json_t *document = json_pack("{si sO}", "format", TABLE_FORMAT, "rules", rules);
    char *text = json_dumps(document, JSON_COMPACT);
    table loaded = {0};
    coll_status status = text ? table_parse(name, text, strlen(text), &loaded) : fail_for_memory();
    if (status == COLL_OK)
        status = rule_list_of(&loaded, list);
    table_free(&loaded);
    free(text);
    json_decref(document);
    return status;
}

/* Reads what the runs have measured, which is written in the form of rules without an algorithm. */
static coll_status read_coverage(json_t *runs, rule_list *covered)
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
    coll_status status = list_of_rules("\"covers\" in \"measured\"", rules, covered);
    json_decref(rules);
    return status;
}

/* Rules are copied as they were written, with their comments. */
static void add_rules(json_t *kept, json_t *written, rule_list older, rule_list covered,
                      rule_list newer)
{
    for (int i = 0; i < older.count; i++) {
        const listed_rule *old = &older.rules[i];
        collective_set left = old->named & ~rules_covering(covered, old, old->named);
        left &= ~rules_hiding(newer, old, left, NULL);
        json_t *entry = json_array_get(written, (size_t)i);
        if (left && left != old->named) {
            json_t *names = json_array();
            for (collective kind = 0; kind < COLLECTIVES; kind++)
                if (left >> kind & 1)
                    json_array_append_new(names, json_string(collective_names[kind]));
            json_object_set_new(entry, table_key(entry, "collective"), names);
        }
        if (left)
            json_array_append(kept, entry);
    }
}

/* `seen` is an object whose keys are the texts of the list's items. */
static void add_once(json_t *list, json_t *seen, json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY);
    if (!text || !json_object_get(seen, text))
        json_array_append(list, value);
    if (text)
        json_object_set_new(seen, text, json_true());
    free(text);
}

/* Adds `values`, which may be a list, a single value or NULL, without repeating any item. */
static void add_all(json_t *list, json_t *seen, json_t *values)
{
    for (size_t i = 0; i < json_array_size(values); i++)
        add_once(list, seen, json_array_get(values, i));
    if (values && !json_is_array(values))
        add_once(list, seen, values);
}

static void add_unless_there(json_t *head, json_t *older, const char *name)
{
    if (!json_object_get(head, name) && table_value(older, name))
        json_object_set(head, name, table_value(older, name));
}

typedef struct merger {
    json_t *head, *comments, *runs, *rules;
    json_t *seen_comments, *seen_runs;
} merger;

static coll_status add_older(merger *so_far, const char *path)
{
    table loaded;
    rule_list older = {0}, covered = {0}, newer = {0};
    json_t *document = NULL;
    coll_status status = table_read_document(path, &loaded, &document);
    if (status == COLL_OK)
        status = rule_list_of(&loaded, &older);
    table_free(&loaded);
    if (status == COLL_OK)
        status = read_coverage(so_far->runs, &covered);
    if (status == COLL_OK)
        status = list_of_rules("the merged table", so_far->rules, &newer);
    if (status == COLL_OK) {
        add_rules(so_far->rules, table_value(document, "rules"), older, covered, newer);
        add_all(so_far->runs, so_far->seen_runs, table_value(document, "measured"));
        add_all(so_far->comments, so_far->seen_comments, table_value(document, "comment"));
        static const char *const single[] = {"$schema", "latency_us", "bandwidth_gb_per_s",
                                             "send_us", "receive_us", "messages_per_us"};
        for (size_t i = 0; i < LENGTH(single); i++)
            add_unless_there(so_far->head, document, single[i]);
        for (node_figure each = 0; each < NODE_FIGURES; each++)
            add_unless_there(so_far->head, document, figure_keys[each].name);
    }
    json_decref(document);
    free(older.rules);
    free(covered.rules);
    free(newer.rules);
    return status;
}

coll_status table_merge(char *const *paths, int count, json_t **merged)
{
    merger all = {json_pack("{si}", "format", TABLE_FORMAT),
                  json_array(),
                  json_array(),
                  json_array(),
                  json_object(),
                  json_object()};
    coll_status status = COLL_OK;
    for (int i = count - 1; status == COLL_OK && i >= 0; i--)
        status = add_older(&all, paths[i]);
    if (json_array_size(all.comments))
        json_object_set(all.head, "comment", all.comments);
    json_decref(all.comments);
    json_decref(all.seen_comments);
    json_decref(all.seen_runs);
    json_object_set_new(all.head, "measured", all.runs);
    json_object_set_new(all.head, "rules", all.rules);
    if (status == COLL_OK)
        *merged = all.head;
    else
        json_decref(all.head);
    return status;
}
