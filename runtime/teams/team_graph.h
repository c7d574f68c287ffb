/* Giving a team the graph of its neighbourhood collectives. All members call these together. What
 * the calls need of other ranks is learnt here, so that starting one never waits. */
#ifndef RUNTIME_TEAMS_TEAM_GRAPH_H
#define RUNTIME_TEAMS_TEAM_GRAPH_H

#include "runtime/state/team_state.h"

/* For a new team without one. It waits for its sources on this node. A failure breaks the team. */
coll_status team_set_graph(coll_team *team, const neighbor_lists *lists);
/* Does nothing where combining would not help. team_set_graph calls it if the settings or tables
 * ask for that algorithm; a tool that prefers it later calls it first, before it copies the team.
 */
coll_status team_learn_crossings(coll_team *team);

#endif
