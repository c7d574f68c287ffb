/* How collbench, colltune and the doctor join their job. Every rank calls world_open once, after
 * reading its command line, and calls backend_close at the end whatever the result. */
#ifndef TOOLS_MEASURE_WORLD_H
#define TOOLS_MEASURE_WORLD_H

#include "tools/measure/communicator.h"

/* Joins the job even if `so_far` is a failure, so that only rank 0 reports it. Returns whether rank
 * 0's status was COLL_OK. */
bool world_open(communicator *world, coll_status so_far);

#endif
