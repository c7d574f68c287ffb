/* The variables that ranks and proxies run with. Both functions change this process's own. */
#ifndef TOOLS_COLLRUN_PLANNING_ENVIRONMENT_H
#define TOOLS_COLLRUN_PLANNING_ENVIRONMENT_H

#include "tools/collrun/planning/launch.h"

/* Takes over collrun's variables, but for those that describe a host or another launcher's job. */
void environment_adopt(const launch *job);
/* Sets the program's exports; for a proxy, only those that begin with the prefix. */
void environment_export(const program *source, const char *prefix);

#endif
