/* Cuts the steps of a plan that was built for bounds (call/bounds.h) to the real lengths, as the
 * executor does. */
#include "algorithms/verifier/machine.h"

static void cut_to_user_memory(const shape *real, ptrdiff_t shift, place *at, size_t *bytes)
{
    if (at->space != SPACE_INPUT && at->space != SPACE_OUTPUT)
        return;
    int index = block_number_at(at->offset);
    extent block =
        index < 0 ? (extent){0, real->bytes}
                  : (at->space == SPACE_INPUT ? real->input_blocks : real->output_blocks)[index];
    extent part = cut_to_block(at->offset + shift, *bytes, block.bytes);
    at->offset = block.offset + part.offset - shift;
    *bytes = part.bytes;
}

const step *machine_cut_step(machine *all, int rank)
{
    const rank_state *state = &all->states[rank];
    if (!all->numbered_shapes)
        return state->next;
    const shape *real = &all->numbered_shapes[rank];
    ptrdiff_t shift = (ptrdiff_t)(state->pass * state->section->stride);
    step *cut = arena_take(all->memory, 1, sizeof *cut);
    *cut = *state->next;
    if (cut->kind == STEP_STAMP || cut->kind == STEP_CHECK) {
        stamp_lengths told = stamp_lengths_within(
            cut, real->in_place && real->output_blocks ? real->output_blocks : real->input_blocks,
            real->output_blocks, real->bytes);
        cut->bytes = told.from_writer;
        cut->with.offset = (ptrdiff_t)told.to_writer;
    } else if (cut->kind == STEP_EXPOSE) {
        cut_to_user_memory(real, shift, &cut->from, &(size_t){0});
    } else if (cut->kind != STEP_AWAIT) {
        cut_to_user_memory(real, shift, &cut->to, &cut->bytes);
        cut_to_user_memory(real, shift, &cut->from, &cut->bytes);
    }
    return cut;
}
