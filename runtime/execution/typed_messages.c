#include "runtime/execution/typed_messages.h"

#include "runtime/execution/private_memory.h"

/* The limit on the dense copies of all of a lane's messages together. Copies are preferred over
 * UCX, where a copy leaves in fewer and longer pieces than a stream. */
#define MOST_COPIED (4 * MIB)

typedef struct typed_message {
    shim_stream stream; /* first, so that a pointer to it is one to the message too */
    struct typed_message *next;
    region user;
    size_t copy_bytes, copied_so_far, length;
    bool is_received;
    _Alignas(CACHE_LINE) char copy[];
} typed_message;

static void pack(const shim_stream *self, size_t offset, size_t bytes, void *to)
{
    const region *user = &((const typed_message *)self)->user;
    type_map_pack(user->type, user->address, user->offset + offset, bytes, to);
}

static void unpack(const shim_stream *self, size_t offset, size_t bytes, const void *from)
{
    const region *user = &((const typed_message *)self)->user;
    type_map_unpack(user->type, user->address, user->offset + offset, bytes, from);
}

static size_t copied_for(const message_batch *batch)
{
    return batch->typed ? batch->typed->copied_so_far : 0;
}

size_t *typed_message_start(execution *active, const lane *mine, message_batch *batch, region *data,
                            bool is_received, shim_stream **stream)
{
    size_t before = 0;
    for (unsigned open = mine->open_batches; open; open &= open - 1)
        before += copied_for(&mine->batches[__builtin_ctz(open)]);
    bool streams = data->bytes >= SHIM_SHORTEST_STREAM &&
                   (!active->team->shim->has_connections || before + data->bytes > MOST_COPIED);
    size_t copy_bytes = streams ? 0 : data->bytes;
    typed_message *added = (typed_message *)private_memory_take(&active->team->spare_memory,
                                                                sizeof *added + copy_bytes);
    if (!added) {
        execution_fail(active, FAULT_MEMORY, active->team->rank);
        return NULL;
    }
    *added = (typed_message){{data->bytes, pack, unpack},    batch->typed, *data,      copy_bytes,
                             copied_for(batch) + copy_bytes, data->bytes,  is_received};
    batch->typed = added;
    if (!is_received)
        pack(&added->stream, 0, copy_bytes, added->copy);
    *stream = streams ? &added->stream : NULL;
    data->address = added->copy;
    return &added->length;
}

void typed_messages_finish(execution *active, message_batch *batch)
{
    for (typed_message *done; (done = batch->typed);) {
        batch->typed = done->next;
        if (done->is_received) {
            unpack(&done->stream, 0, smaller(done->copy_bytes, done->length), done->copy);
            active->arrived_bytes = done->length;
        }
        private_memory_return(&active->team->spare_memory, (char *)done,
                              sizeof *done + done->copy_bytes);
    }
}

/* The network may go on reading a send until the job ends. */
void typed_messages_abandon(message_batch *batch)
{
    for (typed_message *left; (left = batch->typed); private_memory_retire((char *)left)) {
        batch->typed = left->next;
        if (!left->copy_bytes && !left->is_received)
            type_map_hold(left->user.type);
    }
}
