/* UCX's settings, as libcoll wants them where the user and the site have said nothing. */
#ifndef TRANSPORT_NETWORK_UCX_CONTEXT_H
#define TRANSPORT_NETWORK_UCX_CONTEXT_H

#include "transport/network/ucx_options.h"

#include <ucp/api/ucp.h>

ucs_status_t ucx_context_open(ucx_options options, ucp_context_h *context);

#endif
