/* Finds where a step's operand lies in the user's memory. The code for the steps needs this when
 * the plan does not have the user's own offsets: because a type has holes, or because the plan was
 * built for numbered blocks or bounds (algorithms/call/bounds.h). A region is valid only during its
 * pass. */
#ifndef RUNTIME_EXECUTION_USER_MEMORY_H
#define RUNTIME_EXECUTION_USER_MEMORY_H

#include "algorithms/call/bounds.h"
#include "runtime/execution/execution.h"

typedef struct region {
    char *address;        /* the first byte or, if `type` is set, element 0 */
    const type_map *type; /* NULL for contiguous memory */
    size_t offset;        /* if `type` is set, the position among the packed bytes */
    size_t bytes;         /* the step's length, cut off at the end of the user's block */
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
