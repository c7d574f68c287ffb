/* Prints what collrun would do, for --info and --dry-run. main.c calls one of these in place of
 * starting the job, and no other host is contacted. */
#ifndef TOOLS_COLLRUN_PLANNING_PREVIEW_H
#define TOOLS_COLLRUN_PLANNING_PREVIEW_H

#include "tools/collrun/planning/options.h"

/* Both need the ranks placed; a dry run also needs the launcher adopted. */
void print_info(const options *chosen);
void print_dry_run(const launch *job);

#endif
