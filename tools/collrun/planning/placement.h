/* Assigns the job's ranks to hosts. main.c calls place_ranks once, before it chooses a launcher,
 * and the result reaches every proxy in its brief. A job that the hosts cannot take ends
 * collrun. */
#ifndef TOOLS_COLLRUN_PLANNING_PLACEMENT_H
#define TOOLS_COLLRUN_PLANNING_PLACEMENT_H

#include "tools/collrun/planning/hostlist.h"

/* Fills in the job's size and hosts, and the ranks of a program that has no -n. Host 0 is this
 * machine, still without ranks; the others follow in the order of their first ranks. */
void place_ranks(launch *job, hostlist list, int ranks_per_host);
/* Moves the ranks of hosts that are this machine to host 0. */
void keep_local_ranks(launch *job);
bool all_hosts_are_local(const launch *job);
/* MPICH's PMI_process_mapping, "(vector,(0,2,4))": first node, nodes, and ranks on each. */
char *process_mapping(const launch *job);

#endif
