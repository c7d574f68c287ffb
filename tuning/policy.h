/* The *policy* is everything that steers a job's decisions: the settings, the tuning tables in
 * their order of precedence, and the cost model's figures. The job loads it when it starts, as do
 * the tools. It must be equal on all ranks. After the start it is only read, so it needs no lock.
 * Decisions point into its tables, so it must outlive them. */
#ifndef TUNING_POLICY_H
#define TUNING_POLICY_H

#include "support/settings/settings.h"
#include "tuning/table.h"

enum { TUNED_TABLE, USER_TABLE, SITE_TABLE, TABLES };

typedef struct policy {
    bool has_host, reproducible;
    bool tunes; /* COLL_TUNE is set, so measuring may also overrule a table */
    bool disabled[COLLECTIVES];
    choice overrides[COLLECTIVES];
    table tables[TABLES];
    network_link link;
    /* from the first table that gives them, or else from the link */
    double latency, bandwidth;
    message_costs messages;         /* from the first table that gives them, or 0 */
    node_figures node[CACHE_KINDS]; /* from the first table that gives them, or the defaults */
} policy;

/* site_table may be NULL. After a failure there is nothing to free. */
coll_status policy_load(const settings *given, const char *site_table, bool has_host,
                        policy *loaded);
/* Overrides the policy's network and node figures with those that the table gives. */
void policy_adopt_figures(policy *loaded, const table *from);
/* Sets the link. Its latency and bandwidth are used unless a table gives them. */
void policy_adopt_link(policy *loaded, network_link found);
void policy_free(policy *loaded);

/* The costs of a message (see message_costs). Where no table gives them, they follow from the kind
 * of link and its latency. */
double policy_send_seconds(const policy *rules);
double policy_receive_seconds(const policy *rules);
double policy_message_rate(const policy *rules);

static inline const node_figures *policy_figures(const policy *rules, const layout *team)
{
    return &rules->node[cache_kind_of(team)];
}

#endif
