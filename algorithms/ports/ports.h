/* The ports method of two_level: each of a node's ranks deals with a different other node, all at
 * the same time. With k ranks a node, a round joins k + 1 nodes, and costs each rank one message.
 * Each function here writes one segment, and the collective's two_level.c calls it on every rank.
 * The team must span several nodes. links.h explains the terms. */
#ifndef ALGORITHMS_PORTS_PORTS_H
#define ALGORITHMS_PORTS_PORTS_H

#include "algorithms/node/node.h"

void barrier_by_ports(node *here);
void bcast_by_ports(node *here);
void gather_by_ports(node *here);
void scatter_by_ports(node *here);
void allgather_by_ports(node *here);
void alltoall_by_ports(node *here);

void reduce_by_ports(node *here);
void allreduce_by_ports(node *here);
void reduce_scatter_by_ports(node *here);
void scan_by_ports(node *here);

#endif
