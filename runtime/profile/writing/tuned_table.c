#include "runtime/profile/writing/tuned_table.h"

#include "tuning/table_write.h"

/* A rule that matches only teams of the very shape that was measured. */
static rule rule_of(const finding_scope *scope, link_kind link)
{
    return (rule){.least = {scope->min_bytes, scope->ranks, scope->nodes, scope->ranks_per_node},
                  .most = {scope->max_bytes ? scope->max_bytes : SIZE_MAX, scope->ranks,
                           scope->nodes, scope->ranks_per_node},
                  .if_crowded = scope->is_crowded,
                  .if_uncrowded = !scope->is_crowded,
                  .link = scope->nodes > 1 ? link : ANY_LINK};
}

static bool have_same_bounds(const rule *a, const rule *b)
{
    for (measure by = 0; by < MEASURES; by++)
        if (a->most[by] != b->most[by] || larger(a->least[by], 1) != larger(b->least[by], 1))
            return false;
    return (!a->link || a->link == b->link) && a->if_crowded == b->if_crowded &&
           a->if_uncrowded == b->if_uncrowded;
}

static void drop_replaced(json_t *written, const table *old, collective kind, const rule *added)
{
    for (const rule *entry = old->rules[kind]; entry < old->rules[kind] + old->rule_count[kind];
         entry++) {
        size_t place = (size_t)entry->number - 1;
        if (have_same_bounds(entry, added) &&
            json_is_string(table_value(json_array_get(written, place), "collective")))
            json_array_set_new(written, place, json_null());
    }
}

static void say_winner(const tuned_rule *result, const choice *winner)
{
    phrase sizes = {""};
    if (result->key.max_bytes)
        snprintf(sizes.text, sizeof sizes.text, " up to %.20sB",
                 size_text(result->key.max_bytes).text);
    say("COLL_TUNE: %s%s on %u ranks: %s is %.2f times as fast",
        collective_names[result->key.collective], sizes.text, result->key.ranks,
        choice_text(winner).text, result->gain);
}

/* Puts a rule for each winner before the document's rules, and returns how many it added. */
static size_t add_winners(json_t *document, const table *old, const tuned_rule *results,
                          size_t count, link_kind link)
{
    json_t *written = table_value(document, "rules"), *rules = json_array();
    for (const tuned_rule *result = results; result < results + count; result++) {
        collective kind = result->key.collective;
        rule added = rule_of(&result->key, link);
        if (result->winner == USUAL_CHOICE)
            continue;
        added.choice = choice_decode(kind, result->winner);
        say_winner(result, &added.choice);
        drop_replaced(written, old, kind, &added);
        json_t *object = rule_json(kind, &added);
        json_object_set_new(object, "comment", json_sprintf("gain %.2f", result->gain));
        json_array_append_new(rules, object);
    }
    size_t winners = json_array_size(rules);
    for (size_t i = 0; i < json_array_size(written); i++)
        if (!json_is_null(json_array_get(written, i)))
            json_array_append(rules, json_array_get(written, i));
    json_object_set_new(document, table_key(document, "rules"), rules);
    return winners;
}

void tuned_table_update(const char *path, const tuned_rule *results, size_t count, link_kind link)
{
    table old;
    json_t *document = NULL;
    coll_status status = table_read_if_written(path, &old, &document);
    bool is_new = status == COLL_OK && !document;
    if (is_new)
        document = json_pack("{si s[]}", "format", TABLE_FORMAT, "rules");
    size_t winners = document ? add_winners(document, &old, results, count, link) : 0;
    if (status == COLL_OK && (winners || is_new))
        status = document ? table_write(document, path) : fail_for_memory();
    if (status != COLL_OK)
        say("COLL_TUNE: the table is not written: %s", coll_error_message());
    else if (winners)
        say("COLL_TUNE: wrote %zu new rule%s. Use %s with COLL_TABLE=%s", winners,
            winners == 1 ? "" : "s", winners == 1 ? "it" : "them", path);
    else if (count)
        say("COLL_TUNE: nothing was clearly faster in %zu kind%s of call, so %s has no new rule",
            count, count == 1 ? "" : "s", path);
    else
        say("COLL_TUNE: no call was both costly and frequent enough to end a trial, so %s has no "
            "new rule",
            path);
    json_decref(document);
    table_free(&old);
}
