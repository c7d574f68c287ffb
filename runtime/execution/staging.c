#include "runtime/execution/staging.h"

#include "runtime/execution/private_memory.h"

#include <stdint.h>

typedef struct staging {
    const operation *original;
    operation copy;
    buffer_types types;
    bool has_output;
    size_t bytes; /* of all this, with the extents and the data after it */
    extent blocks[];
} staging;

static bool has_holes(const buffer_type *side)
{
    return side->of_all || side->by_block;
}

/* Moves one side between the user's memory and the packed copy. */
static void convert(const operation *call, bool output, int ranks, char *packed, bool packs)
{
    const buffer_type *side = output ? &call->types->output : &call->types->input;
    bool is_numbered = collective_is_irregular(call->collective) && !call->reduction;
    const extent *blocks = !is_numbered ? NULL : output ? call->output_blocks : call->input_blocks;
    const void *start = output ? call->output : call->input;
    for (int i = 0; i < (blocks ? blocks_on_side(call->graph, output, ranks) : 1); i++) {
        extent part = blocks ? blocks[i] : (extent){0, operation_side_bytes(call, output, ranks)};
        void *user = address_at(start, part.offset);
        if (part.bytes && packs)
            type_map_copy(NULL, packed, 0, type_of_block(side, i), user, 0, part.bytes);
        else if (part.bytes)
            type_map_copy(type_of_block(side, i), user, 0, NULL, packed, 0, part.bytes);
        packed += part.bytes;
    }
}

static const extent *end_to_end(const extent *blocks, int count, extent *room)
{
    for (ptrdiff_t i = 0, offset = 0; blocks && i < count; offset += (ptrdiff_t)blocks[i++].bytes)
        room[i] = (extent){offset, blocks[i].bytes};
    return blocks ? room : NULL;
}

static bool only_reads_output(const execution *active, const operation *call)
{
    return call->collective == BCAST && call->root == active->team->rank;
}

bool staging_begin(execution *active)
{
    const operation *call = active->operation;
    int ranks = active->team->layout->size, inputs = blocks_on_side(call->graph, false, ranks),
        outputs = blocks_on_side(call->graph, true, ranks);
    bool exposes = active->program->makes_single_copies,
         has_input = call->types->overlap || (exposes && has_holes(&call->types->input)),
         has_output = exposes && has_holes(&call->types->output);
    size_t head =
               round_up(sizeof(staging) + (size_t)(inputs + outputs) * sizeof(extent), CACHE_LINE),
           input = has_input ? round_up(operation_side_bytes(call, false, ranks), CACHE_LINE) : 0,
           all = head + input + (has_output ? operation_side_bytes(call, true, ranks) : 0);
    char *memory = private_memory_take(&active->team->spare_memory, all);
    if (!memory)
        return false;
    staging *staged = active->staging = (staging *)memory;
    *staged = (staging){call, *call, *call->types, has_output, all};
    staged->copy.types = &staged->types;
    if (has_input) {
        convert(call, false, ranks, memory + head, true);
        staged->copy.input = memory + head;
        staged->copy.input_blocks = end_to_end(call->input_blocks, inputs, staged->blocks);
        staged->types.input = (buffer_type){0};
    }
    if (has_output) {
        if (call->in_place || only_reads_output(active, call))
            convert(call, true, ranks, memory + head + input, true);
        staged->copy.output = memory + head + input;
        staged->copy.output_blocks =
            end_to_end(call->output_blocks, outputs, staged->blocks + inputs);
        staged->types.output = (buffer_type){0};
    }
    active->operation = &staged->copy;
    return true;
}

void staging_end(execution *active)
{
    staging *staged = active->staging;
    active->operation = staged->original;
    if (staged->has_output && !only_reads_output(active, staged->original))
        convert(staged->original, true, active->team->layout->size, staged->copy.output, false);
    private_memory_return(&active->team->spare_memory, (char *)staged, staged->bytes);
}

void staging_abandon(execution *active)
{
    active->operation = active->staging->original;
    private_memory_retire((char *)active->staging);
}
