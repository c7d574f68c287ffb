/* Makes up the localities of ranks on a machine that is given by a description, so that collinfo
 * and the simulations can model machines that they do not run on. The library itself does not call
 * it. */
#ifndef TOPOLOGY_DESCRIBED_H
#define TOPOLOGY_DESCRIBED_H

#include "topology/locality.h"

/* The description is hwloc's synthetic form, the path of an XML file from lstopo, or "here" for
 * this machine. Gives an array to free(), with the locality of a rank bound to each core. */
coll_status described_cores(const char *description, locality **cores, int *count);

#endif
