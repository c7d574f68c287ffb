#include "tuning/table_write.h"

#include "support/system/whole_file.h"

static json_t *size_json(size_t bytes)
{
    return bytes && bytes % KIB == 0 ? json_string(size_text(bytes).text)
                                     : json_integer((json_int_t)bytes);
}

static void set_bound(json_t *object, const char *end, measure by, size_t value)
{
    phrase key;
    snprintf(key.text, sizeof key.text, "%s_%s", end, measure_names[by]);
    json_object_set_new(object, key.text,
                        by == BY_BYTES ? size_json(value) : json_integer((json_int_t)value));
}

json_t *conditions_json(unsigned collectives, const rule *entry)
{
    json_t *names = json_array(), *object = json_object();
    for (collective kind = 0; kind < COLLECTIVES; kind++)
        if (collectives & 1U << kind)
            json_array_append_new(names, json_string(collective_names[kind]));
    if (json_array_size(names) < COLLECTIVES)
        json_object_set(object, "collective",
                        json_array_size(names) == 1 ? json_array_get(names, 0) : names);
    json_decref(names);
    static const measure order[] = {BY_NODES, BY_RANKS_PER_NODE, BY_RANKS, BY_BYTES};
    for (const measure *by = order; by < order + LENGTH(order); by++) {
        if (entry->least[*by] > (*by != BY_BYTES))
            set_bound(object, "min", *by, entry->least[*by]);
        if (entry->most[*by] < SIZE_MAX)
            set_bound(object, "max", *by, entry->most[*by]);
    }
    if (entry->if_crowded != entry->if_uncrowded)
        json_object_set_new(object, "crowded", json_boolean(entry->if_crowded));
    if (entry->link)
        json_object_set_new(object, "link", json_string(link_names[entry->link]));
    return object;
}

json_t *rule_json(collective kind, const rule *entry)
{
    const configuration *how = &entry->choice.configuration;
    json_t *object = conditions_json(1U << kind, entry);
    json_object_set_new(object, "algorithm",
                        json_string(entry->choice.host ? "host" : how->algorithm->name));
    if (how->method)
        json_object_set_new(object, "method", json_string(method_names[how->method]));
    if (how->network)
        json_object_set_new(object, "network", json_string(how->network->name));
    if (how->radix)
        json_object_set_new(object, "radix", json_integer(how->radix));
    if (how->segment)
        json_object_set_new(object, "segment", size_json(how->segment));
    if (how->copy)
        json_object_set_new(object, "copy", json_string(copy_names[how->copy]));
    return object;
}

static void print_value(FILE *file, json_t *value)
{
    enum { FLAGS = JSON_ENCODE_ANY | JSON_REAL_PRECISION(15) };
    if (!json_array_size(value)) {
        json_dumpf(value, file, FLAGS);
        return;
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        fputs(i ? ",\n    " : "[\n    ", file);
        json_dumpf(json_array_get(value, i), file, FLAGS);
    }
    fputs("\n  ]", file);
}

coll_status table_write(json_t *document, const char *path)
{
    whole_file out;
    FILE *file = whole_file_begin(&out);
    if (!file)
        return fail_for_memory();
    const char *key, *before = "{";
    json_t *value;
    json_object_foreach(document, key, value)
    {
        fprintf(file, "%s\n  \"%s\": ", before, key);
        print_value(file, value);
        before = ",";
    }
    fputs("\n}\n", file);
    table read_back = {0};
    coll_status status =
        fflush(file) == 0 ? table_parse(path, out.text, out.bytes, &read_back) : fail_for_memory();
    table_free(&read_back);
    if (status == COLL_OK)
        return whole_file_save(&out, path);
    whole_file_drop(&out);
    return status;
}

const char *table_key(json_t *object, const char *name)
{
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
    {
        if (names_equal(key, name))
            return key;
    }
    return name;
}

json_t *table_value(json_t *object, const char *name)
{
    return json_object_get(object, table_key(object, name));
}
