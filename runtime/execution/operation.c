#include "runtime/execution/operation.h"

#include <string.h>

size_t operation_side_bytes(const operation *call, bool output, int ranks)
{
    const extent *blocks = output ? call->output_blocks : call->input_blocks;
    bool is_split = output ? collective_splits_output(call->collective)
                           : collective_splits_input(call->collective);
    if (!blocks)
        return call->bytes * (is_split ? (size_t)ranks : 1);
    size_t total = 0;
    for (int rank = 0; rank < ranks; rank++)
        total += blocks[rank].bytes;
    return total;
}

size_t operation_arrays_bytes(const operation *call, int ranks)
{
    const buffer_types *types = call->types;
    size_t each =
        (call->input_blocks ? sizeof(extent) : 0) + (call->output_blocks ? sizeof(extent) : 0);
    if (!types)
        return each * (size_t)ranks;
    each += (types->input.by_block ? sizeof(type_map *) : 0) +
            (types->output.by_block ? sizeof(type_map *) : 0);
    return sizeof *types + each * (size_t)ranks;
}

/* NULL in, NULL out. */
static void *keep(char **room, const void *array, size_t bytes)
{
    if (!array)
        return NULL;
    *room += bytes;
    return memcpy(*room - bytes, array, bytes);
}

static void for_each_type(const buffer_types *types, int ranks, void (*act)(const type_map *))
{
    const buffer_type *sides[] = {&types->input, &types->output};
    for (size_t side = 0; side < LENGTH(sides); side++)
        for (int i = 0; i < (sides[side]->by_block ? ranks : 1); i++)
            if (type_of_block(sides[side], i))
                act(type_of_block(sides[side], i));
}

void operation_keep_arrays(operation *call, int ranks, void *room)
{
    char *unused = room;
    call->input_blocks = keep(&unused, call->input_blocks, (size_t)ranks * sizeof(extent));
    call->output_blocks = keep(&unused, call->output_blocks, (size_t)ranks * sizeof(extent));
    buffer_types *types = keep(&unused, call->types, sizeof *types);
    if (!(call->types = types))
        return;
    types->input.by_block =
        keep(&unused, types->input.by_block, (size_t)ranks * sizeof(type_map *));
    types->output.by_block =
        keep(&unused, types->output.by_block, (size_t)ranks * sizeof(type_map *));
    for_each_type(types, ranks, type_map_hold);
}

void operation_release_types(const operation *call, int ranks)
{
    if (call->types)
        for_each_type(call->types, ranks, type_map_release);
}
