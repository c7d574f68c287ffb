/* collinfo's commands. Each gets the words from its own name on, and returns the exit status. */
#ifndef TOOLS_COLLINFO_COLLINFO_H
#define TOOLS_COLLINFO_COLLINFO_H

#include "tools/common/arguments.h"
#include "tuning/decision.h"

enum { EXIT_FAULT = 1, EXIT_USAGE = 2 };

typedef int command(int argc, char **argv);
command show_topology, check_tables, show_settings, explain_choice, list_algorithms,
    verify_algorithms, show_reports;

extern const char collinfo_usage[];
/* Says the last failure's message, and returns the exit status. */
int complain(int status);
/* For a command without options: fails if it was given any, or more words than this. */
coll_status read_words(int argc, char **argv, int most);
/* The collectives that the remaining words name, or else all. */
coll_status read_collectives(int argc, char **argv, unsigned *set);

/* A team that exists only on paper. Its ranks are in blocks, and take a node's cores in turn. */
typedef struct model_team {
    int nodes, ranks_per_node;
    size_t bytes;
    const char *topology; /* of each node, or NULL for ranks that share one cache */
    bool crowded, noncommutative, no_mpi, tcp;
    locality *localities;
    layout *layout;
} model_team;

/* Reads --bytes, --nodes, --ppn and the like over the team's defaults, and lays the team out. */
coll_status model_team_read(int argc, char **argv, model_team *team);
workload model_workload(const model_team *team, collective kind);
void model_team_free(model_team *team);

/* The node's shape and figures, and the parts of the price of the choice and of other methods. */
void print_node_prices(const policy *rules, const workload *work, const configuration *chosen);

#endif
