/* The PMIx server for one host's ranks, which Open MPI needs. OpenPMIx's library speaks the
 * protocol on a thread of its own, and passes what concerns the job to the proxy's loop as "news".
 * Only that loop may call these functions. In a build without PMIx, no_pmix.c stands in. */
#ifndef TOOLS_COLLRUN_RANKS_PMIX_SERVER_H
#define TOOLS_COLLRUN_RANKS_PMIX_SERVER_H

#include "tools/collrun/planning/launch.h"

#include <hwloc.h>

typedef struct pmix_news {
    enum { PMIX_NEWS_JOINED, PMIX_NEWS_LEFT, PMIX_NEWS_ABORTED, PMIX_NEWS_FENCE } kind;
    int rank, exit_code;
} pmix_news;

/* `processors` has a set for each of the host's ranks, or is NULL. Returns a descriptor that turns
 * readable when there is news; or -1 if nothing is served, and then `failure` may say why. */
int pmix_serve(const launch *job, int host, hwloc_cpuset_t *processors, const char **failure);
/* The variables by which a rank finds the server, as NAME=value. */
words pmix_variables_of(int rank);
/* Takes the next piece of news, or returns false if there is none. A fence means that all of the
 * host's ranks wait; their data is then added to `pairs`, in the form that the barrier of PMI-1
 * carries. */
bool pmix_take_news(pmix_news *news, buffer *pairs);
/* Ends the open fence, with the pairs of all hosts. Returns false if no fence is open. */
bool pmix_release(const char *pairs, size_t bytes);
/* Has the library remove the files that the ranks have registered for clean-up. */
void pmix_stop(void);

#endif
