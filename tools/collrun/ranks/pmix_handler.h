/* What the PMIx server needs of pmix_modex.c. It is apart because it needs PMIx's headers. */
#ifndef TOOLS_COLLRUN_RANKS_PMIX_HANDLER_H
#define TOOLS_COLLRUN_RANKS_PMIX_HANDLER_H

#include "tools/collrun/planning/launch.h"

#include <pmix_server.h>

/* Call it before the library starts. `name` is the job's namespace, and must stay valid. */
bool pmix_modex_open(const char *name, const launch *job, int host);
/* The server's handler of direct_modex. */
pmix_status_t pmix_modex_fetch(const pmix_proc_t *wanted, const pmix_info_t *options, size_t count,
                               pmix_modex_cbfunc_t deliver, void *context);

#endif
