/* Where a step's bytes lie, in a call whose plan does not have the user's own offsets: its types
 * have holes, or its blocks are numbered. */
#ifndef RUNTIME_EXECUTION_USER_MEMORY_H
#define RUNTIME_EXECUTION_USER_MEMORY_H

#include "algorithms/call/bounds.h"
#include "runtime/execution/execution.h"

typedef struct region {
    char *address;        /* of the first byte or, with a type, of element 0 */
    const type_map *type; /* or NULL */
    size_t offset;        /* with a type: among the packed bytes */
    size_t bytes;         /* the step's, as far as the user's block reaches */
} region;

static ALWAYS_INLINE region region_at(const execution *active, const lane *mine, place at,
                                      size_t bytes)
{
    if (at.space > SPACE_OUTPUT || active->mode == DENSE_MODE)
        return (region){lane_address(active, mine, at), .bytes = bytes};
    const operation *call = active->operation;
    bool is_input = at.space == SPACE_INPUT;
    const void *start = is_input ? call->input : call->output;
    extent part = {at.offset + (ptrdiff_t)((uintptr_t)mine->bases[at.space] - (uintptr_t)start),
                   bytes};
    int index = active->program->is_numbered ? block_number_at(part.offset) : -1;
    if (index >= 0) {
        const extent *block = &(is_input ? call->input_blocks : call->output_blocks)[index];
        start = address_at(start, block->offset);
        part = cut_to_block(part.offset, bytes, block->bytes);
    } else if (active->program->is_numbered) {
        part = cut_to_block(part.offset, bytes, call->bytes);
    }
    const type_map *type =
        call->types ? type_of_block(is_input ? &call->types->input : &call->types->output, index)
                    : NULL;
    return (region){address_at(start, type ? 0 : part.offset), type, type ? (size_t)part.offset : 0,
                    part.bytes};
}

#endif
