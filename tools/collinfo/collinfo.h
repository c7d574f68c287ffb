/* The commands of collinfo, and the helpers that they share. main.c calls one command, which gets
 * the command line from its own name on, and returns the exit status. None of them starts libcoll's
 * runtime, and only show_topology talks to other ranks. */
#ifndef TOOLS_COLLINFO_COLLINFO_H
#define TOOLS_COLLINFO_COLLINFO_H

#include "tools/common/arguments.h"
#include "tuning/decision.h"

enum { EXIT_FAULT = 1, EXIT_USAGE = 2 };

typedef int command(int argc, char **argv);
command show_topology, check_tables, show_settings, explain_choice, list_algorithms,
    verify_algorithms, show_reports;

extern const char collinfo_usage[];
/* Prints the last failure's message, and returns `status`. */
int complain(int status);
/* Reads the command line of a command without options. Fails if it has any, or more than `most`
 * words. */
coll_status read_words(int argc, char **argv, int most);
/* The collectives that the remaining words name, or else all. */
coll_status read_collectives(int argc, char **argv, unsigned *set);

/* A made-up team, for which the commands show decisions and costs. Each node has consecutive ranks,
 * which take its cores in order. */
typedef struct model_team {
    int nodes, ranks_per_node;
    size_t bytes;
    const char *topology; /* each node's topology, or NULL for ranks that share one cache */
    bool crowded, noncommutative, no_mpi, tcp;
    locality *localities;
    layout *layout;
} model_team;

/* Reads --bytes, --nodes, --ppn and the like over the team's defaults, and lays the team out. */
coll_status model_team_read(int argc, char **argv, model_team *team);
workload model_workload(const model_team *team, collective kind);
void model_team_free(model_team *team);

/* Prints the node's shape and figures, and the parts of the estimated cost of the choice and of
 * other methods. */
void print_node_prices(const policy *rules, const workload *work, const configuration *chosen);

#endif
