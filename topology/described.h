/* Ranks on a machine that is only described, for tools that reason about other machines. */
#ifndef TOPOLOGY_DESCRIBED_H
#define TOPOLOGY_DESCRIBED_H

#include "topology/locality.h"

/* The description is hwloc's synthetic form, the path of an XML file from lstopo, or "here" for
 * this machine. Gives an array to free(), with the locality of a rank bound to each core. */
coll_status described_cores(const char *description, locality **cores, int *count);

#endif
