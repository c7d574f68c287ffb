/* All that steers the decisions of a job: the settings, and the tables in their order. */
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
    double latency, bandwidth;      /* the first that a table gives, or else the link's */
    message_costs messages;         /* the first that a table gives, or 0 */
    node_figures node[CACHE_KINDS]; /* the first that a table gives */
} policy;

/* site_table may be NULL. After a failure there is nothing to free. */
coll_status policy_load(const settings *given, const char *site_table, bool has_host,
                        policy *loaded);
/* Takes the latency, bandwidth and node figures that the table gives. */
void policy_adopt_figures(policy *loaded, const table *from);
/* Its figures go where no table gives any. */
void policy_adopt_link(policy *loaded, network_link found);
void policy_free(policy *loaded);

/* These follow from the kind of link and its latency, where no table gives them. */
double policy_send_seconds(const policy *rules);
double policy_receive_seconds(const policy *rules);
double policy_message_rate(const policy *rules);

static inline const node_figures *policy_figures(const policy *rules, const layout *team)
{
    return &rules->node[cache_kind_of(team)];
}

#endif
