/* Whether a source of hosts (sources.h) or a launcher (launchers.h) can serve this job, and why.
 * collrun --info prints the reason, and so does the error for a launcher that cannot be used. */
#ifndef TOOLS_COLLRUN_PLANNING_SUITABILITY_H
#define TOOLS_COLLRUN_PLANNING_SUITABILITY_H

typedef struct suitability {
    int priority; /* the highest wins; 0 if it cannot serve */
    const char *reason;
} suitability;

#endif
