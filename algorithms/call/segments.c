#include "algorithms/call/segments.h"

#define SCRATCH_AIM (2 * MIB)
#define CHAIN_SEGMENT (128 * KIB)

size_t whole_elements(size_t bytes, size_t element)
{
    return larger(round_down(bytes, element), element);
}

size_t segment_for(const call *call, int copies)
{
    size_t modest = larger(round_down(SCRATCH_AIM / (size_t)copies, KIB), KIB);
    return whole_elements(call->configuration.segment ? call->configuration.segment : modest,
                          call->work.element);
}

size_t segment_for_chain(const workload *work, const configuration *how)
{
    size_t usual = work->ranks > 2 ? CHAIN_SEGMENT : SCRATCH_AIM;
    return whole_elements(how->segment ? how->segment : usual, work->element);
}

bool segment_cuts_usefully(const workload *work, const configuration *how)
{
    return how->segment >= 4 * KIB && how->segment * 64 >= work->bytes &&
           how->segment < 4 * work->bytes;
}

/* Returns the call's input blocks, or else its output blocks, or NULL if it has neither. */
static const blocks *blocks_of(const call *whole)
{
    return whole->input_blocks.count    ? &whole->input_blocks
           : whole->output_blocks.count ? &whole->output_blocks
                                        : NULL;
}

segments segments_of(builder *plan, const call *whole, size_t limit)
{
    bool nested = plan_is_repeating(plan);
    return (segments){
        .plan = plan, .whole = whole, .limit = nested ? SIZE_MAX : limit, .nested = nested};
}

/* Finds how far the shortest and the longest vector or block reach past `offset`, ignoring those
 * that end before it. */
static void measure_rest(const call *whole, size_t offset, size_t *shortest, size_t *longest)
{
    const blocks *all = blocks_of(whole);
    int different = all && !blocks_are_regular(all) ? all->count : 1;
    *shortest = SIZE_MAX;
    *longest = 0;
    for (int i = 0; i < different; i++) {
        size_t bytes = all ? block(all, i).bytes : larger(whole->input.bytes, whole->output.bytes);
        if (bytes > offset) {
            *shortest = smaller(*shortest, bytes - offset);
            *longest = larger(*longest, bytes - offset);
        }
    }
}

bool segments_next(segments *each)
{
    const call *whole = each->whole;
    size_t offset = each->next, shortest, longest;
    if (offset > 0 && !each->nested)
        plan_end_repeat(each->plan);
    measure_rest(whole, offset, &shortest, &longest);
    if (!longest)
        return false;

    each->width = smaller(each->limit, longest);
    size_t passes = larger(1, shortest / each->width);
    each->next += passes * each->width;
    if (!each->nested)
        plan_repeat(each->plan, passes, each->width);

    each->call = *whole;
    each->call.input = span_part(whole->input, offset, each->width);
    each->call.output = span_part(whole->output, offset, each->width);
    if (whole->input_blocks.count)
        each->call.input_blocks =
            blocks_column(each->plan, &whole->input_blocks, offset, each->width);
    if (whole->output_blocks.count)
        each->call.output_blocks =
            blocks_column(each->plan, &whole->output_blocks, offset, each->width);
    return true;
}
