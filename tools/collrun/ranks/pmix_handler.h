/* The part of pmix_modex.c that pmix_server.c calls. It is separate from pmix_modex.h because it
 * needs PMIx's headers, which a build may lack. */
#ifndef TOOLS_COLLRUN_RANKS_PMIX_HANDLER_H
#define TOOLS_COLLRUN_RANKS_PMIX_HANDLER_H

#include "tools/collrun/planning/launch.h"

#include <pmix_server.h>

/* Call this before the PMIx library starts. `name` is the job's namespace, and must stay valid. */
bool pmix_modex_open(const char *name, const launch *job, int host);
/* The server's handler for direct_modex. It runs on the PMIx library's thread. */
pmix_status_t pmix_modex_fetch(const pmix_proc_t *wanted, const pmix_info_t *options, size_t count,
                               pmix_modex_cbfunc_t deliver, void *context);

#endif
