/* Sets the environment variables that ranks and proxies run with. Both functions change this
 * process's own environment, which its children inherit. They use putenv, so the job's strings must
 * stay valid. */
#ifndef TOOLS_COLLRUN_PLANNING_ENVIRONMENT_H
#define TOOLS_COLLRUN_PLANNING_ENVIRONMENT_H

#include "tools/collrun/planning/launch.h"

/* Takes over collrun's variables, except those that describe a host or another launcher's job. */
void environment_adopt(const launch *job);
/* Sets those of the program's exports that begin with the prefix. A rank passes "" for all. */
void environment_export(const program *source, const char *prefix);

#endif
