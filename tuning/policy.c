#include "tuning/policy.h"

#include <stdlib.h>
#include <string.h>

/* The defaults, which are those of a common cluster network. */
#define USUAL_LATENCY 2e-6
#define USUAL_BANDWIDTH 10e9
/* UCX reports only the adapter's latency. These are added to it: for switches and software over
 * RDMA, and for the kernel over TCP. */
#define LATENCY_BEYOND_ADAPTER 1.4e-6
#define LATENCY_OF_SOCKETS 10e-6
/* The shares of a latency for which a message occupies its sender's and its receiver's core. Over
 * TCP those cores run the kernel's network stack, which is most of the latency. */
#define RDMA_SEND_SHARE 0.1
#define RDMA_RECEIVE_SHARE 0.05
#define TCP_SEND_SHARE 0.7
#define TCP_RECEIVE_SHARE 0.25
/* The messages a second that one adapter takes from all of a node's ranks. */
#define RDMA_MESSAGE_RATE 100e6
#define TCP_MESSAGE_RATE 4e6

/* Applies an item of COLL_ALGORITHM that names no collective, such as "ring", to all collectives
 * that have this algorithm and are not named on their own. */
static coll_status override_all(policy *loaded, const char *text)
{
    bool taken = false;
    for (collective kind = 0; kind < COLLECTIVES; kind++) {
        choice chosen;
        if (choice_parse(kind, text, &chosen) != COLL_OK)
            continue;
        taken = true;
        if (!choice_is_made(&loaded->overrides[kind]))
            loaded->overrides[kind] = chosen;
    }
    /* If no collective accepts the text, report the error of reduce_scatter: it has the most
     * algorithms, so its hint helps most. */
    return taken ? COLL_OK : choice_parse(REDUCE_SCATTER, text, &loaded->overrides[REDUCE_SCATTER]);
}

static coll_status read_override(policy *loaded, char *item)
{
    const char *first = strsep(&item, ":");
    if (!item)
        return override_all(loaded, first);
    collective kind;
    coll_status status = collective_parse(first, &kind);
    return status == COLL_OK ? choice_parse(kind, item, &loaded->overrides[kind]) : status;
}

static coll_status read_disabled(policy *loaded, char *item)
{
    if (strcmp(item, "1") == 0) {
        memset(loaded->disabled, true, sizeof loaded->disabled);
        return COLL_OK;
    }
    collective kind;
    coll_status status = collective_parse(item, &kind);
    if (status == COLL_OK)
        loaded->disabled[kind] = true;
    return status;
}

static coll_status read_list(policy *loaded, const char *setting, const char *text,
                             coll_status (*read_item)(policy *, char *))
{
    char *copy = strdup(text ? text : ""), *rest = copy;
    if (!copy)
        return fail_for_memory();
    coll_status status = COLL_OK;
    for (char *item; status == COLL_OK && (item = strsep(&rest, ", \t\r\n"));)
        if (*item)
            status = read_item(loaded, item);
    free(copy);
    return status == COLL_OK ? status : fail(status, "%s: %s", setting, coll_error_message());
}

void policy_adopt_figures(policy *loaded, const table *from)
{
    if (from->latency > 0)
        loaded->latency = from->latency;
    if (from->bandwidth > 0)
        loaded->bandwidth = from->bandwidth;
    if (from->messages.send > 0)
        loaded->messages.send = from->messages.send;
    if (from->messages.receive > 0)
        loaded->messages.receive = from->messages.receive;
    if (from->messages.rate > 0)
        loaded->messages.rate = from->messages.rate;
    for (node_figure each = 0; each < NODE_FIGURES; each++)
        for (int kind = 0; from->node.of[each] > 0 && kind < CACHE_KINDS; kind++)
            loaded->node[kind].of[each] = from->node.of[each];
}

void policy_adopt_link(policy *loaded, network_link found)
{
    loaded->link = found;
    if (found.bandwidth > 0) {
        loaded->latency =
            found.latency + (found.kind == LINK_TCP ? LATENCY_OF_SOCKETS : LATENCY_BEYOND_ADAPTER);
        loaded->bandwidth = found.bandwidth;
    }
    for (int i = TABLES - 1; i >= 0; i--)
        policy_adopt_figures(loaded, &loaded->tables[i]);
}

coll_status policy_load(const settings *given, const char *site_table, bool has_host,
                        policy *loaded)
{
    *loaded = (policy){.has_host = has_host,
                       .reproducible = given->reproducible,
                       .tunes = given->tune != NULL,
                       .latency = USUAL_LATENCY,
                       .bandwidth = USUAL_BANDWIDTH};
    coll_status status = read_list(loaded, "COLL_ALGORITHM", given->algorithm, read_override);
    if (status == COLL_OK)
        status = read_list(loaded, "COLL_DISABLE", given->disable, read_disabled);
    if (status == COLL_OK && given->tune)
        status = table_read_if_written(given->tune, &loaded->tables[TUNED_TABLE], NULL);
    if (status == COLL_OK && given->table)
        status = table_read(given->table, &loaded->tables[USER_TABLE]);
    if (status == COLL_OK && site_table)
        status = table_read(site_table, &loaded->tables[SITE_TABLE]);
    if (status != COLL_OK) {
        policy_free(loaded);
        return status;
    }
    for (node_figure each = 0; each < NODE_FIGURES; each++)
        for (int kind = 0; kind < CACHE_KINDS; kind++)
            loaded->node[kind].of[each] = figure_keys[each].usual[kind] * figure_keys[each].unit;
    policy_adopt_link(loaded, (network_link){LINK_RDMA});
    return COLL_OK;
}

void policy_free(policy *loaded)
{
    for (int i = 0; i < TABLES; i++)
        table_free(&loaded->tables[i]);
}

static double given_or_usual(const policy *rules, double given, double over_rdma, double over_tcp)
{
    return given > 0 ? given : rules->link.kind == LINK_TCP ? over_tcp : over_rdma;
}

double policy_send_seconds(const policy *rules)
{
    return given_or_usual(rules, rules->messages.send, RDMA_SEND_SHARE * rules->latency,
                          TCP_SEND_SHARE * rules->latency);
}

double policy_receive_seconds(const policy *rules)
{
    return given_or_usual(rules, rules->messages.receive, RDMA_RECEIVE_SHARE * rules->latency,
                          TCP_RECEIVE_SHARE * rules->latency);
}

double policy_message_rate(const policy *rules)
{
    return given_or_usual(rules, rules->messages.rate, RDMA_MESSAGE_RATE, TCP_MESSAGE_RATE);
}
