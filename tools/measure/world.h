/* A measuring tool's entry into its job. */
#ifndef TOOLS_MEASURE_WORLD_H
#define TOOLS_MEASURE_WORLD_H

#include "tools/measure/communicator.h"

/* Joins the job, even after a failure, so that one rank alone reports it. */
bool world_open(communicator *world, coll_status so_far);

#endif
