/* Whether a source of hosts, or a launcher, can serve this job, and why. */
#ifndef TOOLS_COLLRUN_PLANNING_SUITABILITY_H
#define TOOLS_COLLRUN_PLANNING_SUITABILITY_H

typedef struct suitability {
    int priority; /* the highest wins; 0 if it cannot serve */
    const char *reason;
} suitability;

#endif
