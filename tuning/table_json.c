/* Parses a table's JSON into its figures and rules. */
#include "tuning/table.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FORMAT,
    RULES,
    LATENCY,
    BANDWIDTH,
    SEND,
    RECEIVE,
    MESSAGE_RATE,
    NODE = MESSAGE_RATE + 4,
    TABLE_KEYS = NODE + NODE_FIGURES
};

enum {
    COLLECTIVE,
    ALGORITHM,
    CROWDED,
    LINK,
    BOUNDS,
    PARAMETER = BOUNDS + 2 * MEASURES,
    RULE_KEYS = PARAMETER + PARAMETERS + 1
};
static const char *const rule_keys[RULE_KEYS] = {"collective",
                                                 "algorithm",
                                                 "crowded",
                                                 "link",
                                                 "min_bytes",
                                                 "max_bytes",
                                                 "min_ranks",
                                                 "max_ranks",
                                                 "min_nodes",
                                                 "max_nodes",
                                                 "min_ranks_per_node",
                                                 "max_ranks_per_node",
                                                 "network",
                                                 "method",
                                                 "radix",
                                                 "segment",
                                                 "copy",
                                                 "comment"};

static phrase trimmed(const char *text)
{
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length && strchr(" \t", text[length - 1]))
        length--;
    phrase core;
    snprintf(core.text, sizeof core.text, "%.*s", (int)length, text);
    return core;
}

/* Puts each of the object's values into `values`, at the index of its key. Fails on an unknown or
 * repeated key. */
static coll_status read_keys(json_t *object, const char *const *keys, int count, json_t **values)
{
    if (!json_is_object(object))
        return fail(COLL_ERROR_SETTING, "expected an object in { }");
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
    {
        int index = name_find(key, keys, count);
        if (index < 0)
            return fail(COLL_ERROR_SETTING, "no key \"%s\". %s", key,
                        name_hint(key, keys, count).text);
        if (values[index])
            return fail(COLL_ERROR_SETTING, "\"%s\" is given twice", keys[index]);
        values[index] = value;
    }
    return COLL_OK;
}

/* Formats a value as it would appear in a setting, so that one parser handles both 4096 and
 * "4K". */
static phrase as_text(const json_t *value)
{
    phrase text = {"(neither a text nor a number)"};
    if (json_is_string(value))
        text = trimmed(json_string_value(value));
    else if (json_is_integer(value))
        snprintf(text.text, sizeof text.text, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        snprintf(text.text, sizeof text.text, "%.17g", json_real_value(value));
    return text;
}

static coll_status read_conditions(json_t *const *values, rule *entry)
{
    for (int by = 0; by < MEASURES; by++) {
        size_t *ends[2] = {&entry->least[by], &entry->most[by]};
        entry->most[by] = SIZE_MAX;
        for (int end = 0; end < 2; end++) {
            int key = BOUNDS + 2 * by + end;
            if (values[key] && !size_parse(as_text(values[key]).text, ends[end]))
                return fail(COLL_ERROR_SETTING,
                            "%s %s: expected a whole number, or a size such as \"64K\"",
                            rule_keys[key], as_text(values[key]).text);
        }
        if (entry->least[by] > entry->most[by])
            return fail(COLL_ERROR_SETTING, "min_%s is above max_%s, so it can never match",
                        measure_names[by], measure_names[by]);
    }
    if (values[CROWDED] && !json_is_boolean(values[CROWDED]))
        return fail(COLL_ERROR_SETTING, "crowded: expected true or false");
    entry->if_crowded = !json_is_false(values[CROWDED]);
    entry->if_uncrowded = !json_is_true(values[CROWDED]);
    int link = values[LINK] ? name_find(as_text(values[LINK]).text, link_names, LINK_KINDS) : 0;
    entry->link = (link_kind)more(link, 0);
    return link < 0 ? fail(COLL_ERROR_SETTING, "link: expected \"tcp\" or \"rdma\"") : COLL_OK;
}

/* Reads a rule's "collective": one name, a list of names, or, if it is absent, all collectives. */
static coll_status read_collectives(const json_t *value, bool named[COLLECTIVES])
{
    for (int kind = 0; kind < COLLECTIVES; kind++)
        named[kind] = !value;
    size_t count = json_is_array(value) ? json_array_size(value) : value != NULL;
    if (value && !count)
        return fail(COLL_ERROR_SETTING, "its list of collectives is empty");
    for (size_t i = 0; i < count; i++) {
        collective kind;
        coll_status status = collective_parse(
            as_text(json_is_array(value) ? json_array_get(value, i) : value).text, &kind);
        if (status != COLL_OK)
            return status;
        named[kind] = true;
    }
    return COLL_OK;
}

static coll_status add_rule(table *loaded, collective kind, rule entry, json_t *const *values)
{
    coll_status status = choice_of_name(kind, as_text(values[ALGORITHM]).text, &entry.choice);
    for (int i = 0; status == COLL_OK && i < PARAMETERS; i++)
        if (values[PARAMETER + i])
            status = choice_set(kind, &entry.choice, i, as_text(values[PARAMETER + i]).text);
    if (status != COLL_OK)
        return status;
    int count = loaded->rule_count[kind];
    if ((count & (count - 1)) == 0) {
        rule *grown = realloc(loaded->rules[kind], (size_t)more(1, 2 * count) * sizeof entry);
        if (!grown)
            return fail_for_memory();
        loaded->rules[kind] = grown;
    }
    loaded->rules[kind][loaded->rule_count[kind]++] = entry;
    return COLL_OK;
}

static coll_status read_rule(table *loaded, json_t *object, int number)
{
    json_t *values[RULE_KEYS] = {0};
    rule entry = {.number = number};
    bool named[COLLECTIVES] = {0};
    coll_status status = read_keys(object, rule_keys, RULE_KEYS, values);
    if (status == COLL_OK && !values[ALGORITHM])
        status = fail(COLL_ERROR_SETTING, "it names no \"algorithm\"");
    if (status == COLL_OK)
        status = read_conditions(values, &entry);
    if (status == COLL_OK)
        status = read_collectives(values[COLLECTIVE], named);
    for (collective kind = 0; status == COLL_OK && kind < COLLECTIVES; kind++) {
        if (named[kind])
            status = add_rule(loaded, kind, entry, values);
        /* A rule that names no collective applies to the neighbourhood collectives only if they
         * have its algorithm and parameters. */
        if (status == COLL_ERROR_SETTING && !values[COLLECTIVE] && collective_runs_on_graph(kind))
            status = COLL_OK;
    }
    return status == COLL_OK ? status : fail(status, "rule %d: %s", number, coll_error_message());
}

static coll_status read_table(table *loaded, json_t *root)
{
    const char *table_keys[TABLE_KEYS] = {
        "format",  "rules",      "latency_us",      "bandwidth_gb_per_s",
        "send_us", "receive_us", "messages_per_us", "measured",
        "comment", "$schema"};
    for (node_figure each = 0; each < NODE_FIGURES; each++)
        table_keys[NODE + each] = figure_keys[each].name;
    /* Check the format before the keys, since a later format may have keys that are unknown
     * here. */
    double format = json_number_value(json_object_get(root, table_keys[FORMAT]));
    if (format > TABLE_FORMAT)
        return fail(COLL_ERROR_SETTING,
                    "it has format %g, and this libcoll reads format %d. Use a newer libcoll",
                    format, TABLE_FORMAT);
    json_t *values[TABLE_KEYS] = {0};
    coll_status status = read_keys(root, table_keys, TABLE_KEYS, values);
    if (status != COLL_OK)
        return status;
    if (json_number_value(values[FORMAT]) != TABLE_FORMAT)
        return fail(COLL_ERROR_SETTING, "expected \"format\": %d, as a number", TABLE_FORMAT);
    if (!json_is_array(values[RULES]))
        return fail(COLL_ERROR_SETTING, "expected \"rules\", a list in [ ]");
    for (int key = LATENCY; key < TABLE_KEYS; key = key == MESSAGE_RATE ? NODE : key + 1) {
        double number = json_number_value(values[key]);
        if (values[key] && (number < 1e-9 || number > 1e9))
            return fail(COLL_ERROR_SETTING,
                        "%s: expected a number from 1e-9 to 1e9, without quotes", table_keys[key]);
    }
    loaded->latency = json_number_value(values[LATENCY]) * 1e-6;
    loaded->bandwidth = json_number_value(values[BANDWIDTH]) * 1e9;
    loaded->messages = (message_costs){json_number_value(values[SEND]) * 1e-6,
                                       json_number_value(values[RECEIVE]) * 1e-6,
                                       json_number_value(values[MESSAGE_RATE]) * 1e6};
    for (node_figure each = 0; each < NODE_FIGURES; each++)
        loaded->node.of[each] = json_number_value(values[NODE + each]) * figure_keys[each].unit;
    for (size_t i = 0; status == COLL_OK && i < json_array_size(values[RULES]); i++)
        status = read_rule(loaded, json_array_get(values[RULES], i), (int)i + 1);
    return status;
}

coll_status table_parse_document(const char *name, const char *text, size_t bytes, table *loaded,
                                 json_t **document)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    *loaded = (table){0};
    if (bytes > TABLE_MOST_BYTES)
        return fail(COLL_ERROR_SETTING, "%s: a table may be at most %sB long", name,
                    size_text(TABLE_MOST_BYTES).text);
    size_t skipped = bytes >= 3 && memcmp(text, byte_order_mark, 3) == 0 ? 3 : 0;
    json_error_t error;
    json_t *root = json_loadb(text + skipped, bytes - skipped, JSON_REJECT_DUPLICATES, &error);
    if (!root && error.line < 0)
        return fail(COLL_ERROR_MEMORY, "%s: out of memory", name);
    if (!root)
        return fail(COLL_ERROR_SETTING, "%s: line %d, column %d: %s. A table is JSON in UTF-8",
                    name, error.line, error.column, error.text);
    loaded->name = strdup(name);
    coll_status status = loaded->name ? read_table(loaded, root) : fail_for_memory();
    if (status == COLL_OK && document)
        *document = json_incref(root);
    json_decref(root);
    if (status == COLL_OK)
        return status;
    table_free(loaded);
    return fail(status, "%s: %s", name, coll_error_message());
}
