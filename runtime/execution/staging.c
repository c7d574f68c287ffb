#include "runtime/execution/staging.h"

#include "runtime/execution/private_memory.h"

#include <stdint.h>

typedef struct staging {
    operation copy;
    buffer_types types;
    size_t bytes; /* the size of this structure with the extents and the data after it */
    extent blocks[];
} staging;

static void pack_input(const operation *call, int ranks, char *packed)
{
    bool is_numbered = collective_is_irregular(call->collective) && !call->reduction;
    const extent *blocks = is_numbered ? call->input_blocks : NULL;
    for (int i = 0; i < (blocks ? blocks_on_side(call->graph, false, ranks) : 1); i++) {
        extent part = blocks ? blocks[i] : (extent){0, operation_side_bytes(call, false, ranks)};
        if (part.bytes)
            type_map_copy(NULL, packed, 0, type_of_block(&call->types->input, i),
                          address_at(call->input, part.offset), 0, part.bytes);
        packed += part.bytes;
    }
}

static const extent *end_to_end(const extent *blocks, int count, extent *room)
{
    for (ptrdiff_t i = 0, offset = 0; blocks && i < count; offset += (ptrdiff_t)blocks[i++].bytes)
        room[i] = (extent){offset, blocks[i].bytes};
    return blocks ? room : NULL;
}

bool staging_begin(execution *active)
{
    const operation *call = active->operation;
    int ranks = active->team->layout->size, inputs = blocks_on_side(call->graph, false, ranks);
    size_t head = round_up(sizeof(staging) + (size_t)inputs * sizeof(extent), CACHE_LINE),
           all = head + operation_side_bytes(call, false, ranks);
    char *memory = private_memory_take(&active->team->spare_memory, all);
    if (!memory)
        return false;
    staging *staged = active->staging = (staging *)memory;
    *staged = (staging){*call, {.output = call->types->output}, all};
    pack_input(call, ranks, memory + head);
    staged->copy.types = &staged->types;
    staged->copy.input = memory + head;
    staged->copy.input_blocks = end_to_end(call->input_blocks, inputs, staged->blocks);
    active->operation = &staged->copy;
    return true;
}

void staging_end(execution *active)
{
    private_memory_return(&active->team->spare_memory, (char *)active->staging,
                          active->staging->bytes);
}

void staging_abandon(execution *active)
{
    private_memory_retire((char *)active->staging);
}
