/* Gives a team the graph of its neighbourhood collectives (algorithms/call/graph.h).
 * runtime/graphs.c and the MPI layer's topology constructors call this. Both functions are
 * collective. They exchange all that later calls need to know of other ranks, so that starting such
 * a call never waits. */
#ifndef RUNTIME_TEAMS_TEAM_GRAPH_H
#define RUNTIME_TEAMS_TEAM_GRAPH_H

#include "runtime/state/team_state.h"

/* Sets the graph of a new team that has none. This waits for the rank's sources on its node. A
 * failure breaks the team. */
coll_status team_set_graph(coll_team *team, const neighbor_lists *lists);
/* Tells each rank which edges lead to or from its node, which the algorithm that combines messages
 * needs. Does nothing where combining would not help. team_set_graph calls it if the settings or
 * tables ask for that algorithm. A tool that forces the algorithm later must call it first, and
 * before it copies the team. */
coll_status team_learn_crossings(coll_team *team);

#endif
