/* PMIx's direct modex: where a fence has collected no data, a rank fetches a remote rank's data
 * when it first needs it. This part turns each fetch into a request to that rank's host and a
 * reply. The proxies carry both without reading them. Only the proxy's loop may call these
 * functions. */
#ifndef TOOLS_COLLRUN_RANKS_PMIX_MODEX_H
#define TOOLS_COLLRUN_RANKS_PMIX_MODEX_H

#include "tools/collrun/base/events.h"
#include "tools/collrun/planning/launch.h"

void pmix_modex_watch(events *round);
/* Takes the next message for another host, which the caller frees. Returns false if there is none.
 */
bool pmix_modex_take(int *host, buffer *message);
/* Handles a message that another host's pmix_modex_take has given. */
void pmix_modex_receive(const void *message, size_t bytes);

#endif
