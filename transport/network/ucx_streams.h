/* A generic UCX datatype that lets UCX pack and unpack a shim_stream (shim.h). ucx_shim.c creates
 * it when it opens, and passes the stream as the buffer, with a count of 1. */
#ifndef TRANSPORT_NETWORK_UCX_STREAMS_H
#define TRANSPORT_NETWORK_UCX_STREAMS_H

#include <ucp/api/ucp.h>

/* Creates the datatype. The caller frees it with ucp_dt_destroy. */
ucs_status_t ucx_stream_type_create(ucp_datatype_t *type);

#endif
