/* Opens a UCP context, with libcoll's own defaults for the UCX settings that neither the user nor
 * the site has set. The shim and the probe each open one. The call is local, and the caller frees
 * the context with ucp_cleanup. */
#ifndef TRANSPORT_NETWORK_UCX_CONTEXT_H
#define TRANSPORT_NETWORK_UCX_CONTEXT_H

#include "transport/network/ucx_options.h"

#include <ucp/api/ucp.h>

ucs_status_t ucx_context_open(ucx_options options, ucp_context_h *context);

#endif
