/* A measuring tool's entry into its job. */
#ifndef TOOLS_MEASURE_WORLD_H
#define TOOLS_MEASURE_WORLD_H

#include "tools/measure/crew.h"

/* Joins the job, even after a failure, so that one rank alone reports it. */
bool world_open(crew *world, coll_status so_far);

#endif
