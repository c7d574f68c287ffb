#include "transport/network/ucx_streams.h"

#include "transport/network/shim.h"

/* A stream keeps no position, so the stream itself can serve as UCX's packing state. */
static void *start_unpack(void *context, void *stream, size_t count)
{
    (void)context, (void)count;
    return stream;
}

static void *start_pack(void *context, const void *stream, size_t count)
{
    return start_unpack(context, (void *)stream, count);
}

static size_t packed_size(void *stream)
{
    return ((const shim_stream *)stream)->bytes;
}

static size_t pack(void *state, size_t offset, void *to, size_t room)
{
    const shim_stream *stream = state;
    size_t bytes = smaller(room, stream->bytes - offset);
    stream->pack(stream, offset, bytes, to);
    return bytes;
}

static ucs_status_t unpack(void *state, size_t offset, const void *from, size_t bytes)
{
    const shim_stream *stream = state;
    if (offset + bytes > stream->bytes)
        return UCS_ERR_MESSAGE_TRUNCATED;
    stream->unpack(stream, offset, bytes, from);
    return UCS_OK;
}

static void finish(void *stream)
{
    (void)stream;
}

ucs_status_t ucx_stream_type_create(ucp_datatype_t *type)
{
    static const ucp_generic_dt_ops_t functions = {start_pack, start_unpack, packed_size,
                                                   pack,       unpack,       finish};
    return ucp_dt_create_generic(&functions, NULL, type);
}
