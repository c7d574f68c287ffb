/* Tables from C strings, in which ' stands for ". */
#ifndef TESTS_TUNING_TABLES_H
#define TESTS_TUNING_TABLES_H

#include "algorithms/build.h"
#include "harness/unit.h"
#include "tuning/decision.h"

#include <stdlib.h>
#include <string.h>

#define RULES(text) "{'format': 1, 'rules': [" text "]}"

static inline coll_status parse_quoted(const char *text, table *loaded)
{
    char *copy = strdup(text);
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    coll_status status = table_parse("t.json", copy, strlen(copy), loaded);
    free(copy);
    return status;
}

static inline table table_of(const char *text)
{
    table loaded;
    if (parse_quoted(text, &loaded) != COLL_OK)
        fail_msg("%s", coll_error_message());
    return loaded;
}

static inline void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("\"%s\" lacks \"%s\"", text, part);
}

typedef struct sample_call {
    collective kind;
    size_t bytes;
    int nodes, ranks_per_node; /* 64 ranks at most */
    bool crowded, noncommutative;
    sum_order order;
} sample_call;

/* The caller must release the work's layout before it asks for another. */
static inline workload sample_workload(sample_call call)
{
    static locality localities[64];
    int size = call.nodes * call.ranks_per_node;
    for (int rank = 0; rank < size; rank++)
        localities[rank] =
            (locality){(uint64_t)(rank / call.ranks_per_node), .crowded = call.crowded};
    layout *team = layout_create(localities, NULL, size);
    workload work = {call.kind, size, call.bytes, 1, !call.noncommutative, {team, 256 * KIB, true}};
    work.order = sum_order_of(&work, call.order);
    return work;
}

/* Fails the test if the choice does not accept the call. */
static inline decision decide_sample(const policy *rules, sample_call call)
{
    workload work = sample_workload(call);
    decision made = decide(rules, &work, (steering){0});
    assert_true(made.choice.host ? rules->has_host
                                 : !configuration_refusal(&made.choice.configuration, &work));
    layout_release((layout *)work.resources.layout);
    return made;
}

#endif
