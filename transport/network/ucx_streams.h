/* UCX's datatype for one shim_stream. */
#ifndef TRANSPORT_NETWORK_UCX_STREAMS_H
#define TRANSPORT_NETWORK_UCX_STREAMS_H

#include <ucp/api/ucp.h>

/* For ucp_dt_destroy. */
ucs_status_t ucx_stream_type_create(ucp_datatype_t *type);

#endif
