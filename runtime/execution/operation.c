#include "runtime/execution/operation.h"

#include <string.h>

const char *const form_names[FORMS] = {"blocking", "nonblocking", "persistent"};

size_t operation_side_bytes(const operation *call, bool output, int ranks)
{
    const extent *blocks = output ? call->output_blocks : call->input_blocks;
    bool is_split = output ? collective_splits_output(call->collective)
                           : collective_splits_input(call->collective);
    if (!blocks)
        return call->bytes * (is_split ? (size_t)ranks : 1);
    size_t total = 0;
    for (int i = 0; i < blocks_on_side(call->graph, output, ranks); i++)
        total += blocks[i].bytes;
    return total;
}

static size_t array_bytes(const operation *call, bool output, int ranks, size_t each)
{
    return (size_t)blocks_on_side(call->graph, output, ranks) * each;
}

size_t operation_arrays_bytes(const operation *call, int ranks)
{
    const buffer_types *types = call->types;
    size_t input = call->input_blocks ? sizeof(extent) : 0,
           output = call->output_blocks ? sizeof(extent) : 0;
    if (types) {
        input += types->input.by_block ? sizeof(type_map *) : 0;
        output += types->output.by_block ? sizeof(type_map *) : 0;
    }
    return (types ? sizeof *types : 0) + array_bytes(call, false, ranks, input) +
           array_bytes(call, true, ranks, output);
}

/* Copies the array to *room, and advances *room. Returns the copy, or NULL if `array` is NULL. */
static void *keep(char **room, const void *array, size_t bytes)
{
    if (!array)
        return NULL;
    *room += bytes;
    return memcpy(*room - bytes, array, bytes);
}

static void for_each_type(const operation *call, int ranks, void (*act)(const type_map *))
{
    for (int output = 0; output < 2; output++) {
        const buffer_type *side = output ? &call->types->output : &call->types->input;
        for (int i = 0; i < (side->by_block ? blocks_on_side(call->graph, output, ranks) : 1); i++)
            if (type_of_block(side, i))
                act(type_of_block(side, i));
    }
}

void operation_keep_arrays(operation *call, int ranks, void *room)
{
    char *unused = room;
    call->input_blocks =
        keep(&unused, call->input_blocks, array_bytes(call, false, ranks, sizeof(extent)));
    call->output_blocks =
        keep(&unused, call->output_blocks, array_bytes(call, true, ranks, sizeof(extent)));
    buffer_types *types = keep(&unused, call->types, sizeof *types);
    if (!(call->types = types))
        return;
    types->input.by_block =
        keep(&unused, types->input.by_block, array_bytes(call, false, ranks, sizeof(type_map *)));
    types->output.by_block =
        keep(&unused, types->output.by_block, array_bytes(call, true, ranks, sizeof(type_map *)));
    for_each_type(call, ranks, type_map_hold);
}

void operation_release_types(const operation *call, int ranks)
{
    if (call->types)
        for_each_type(call, ranks, type_map_release);
}
