/* Two-level allreduce: each node sums its inputs in shared memory, the sums are allreduced between
 * nodes, and all copy the result out. Short vectors go through the first leader, long ones in
 * slices. */
#include "algorithms/catalogue.h"
#include "algorithms/node/combine.h"
#include "algorithms/node/views.h"
#include "algorithms/ports/ports.h"

/* One hop: every rank adds up all inputs itself, all in the same order. */
static void flat(node *here)
{
    span input = here->call->input, own = span_head(node_slot(here, here->me), input.bytes);
    /* An in-place input is not offered: its rank overwrites it while others still need it. */
    node_offer(here, input.at.space == SPACE_INPUT ? SPACE_INPUT : SPACE_NONE, input.bytes);
    node_post(here, own, input);
    node_add_slots(here, input, node_view(here, own, input), node_publish(here),
                   node_total(here, here->call->output));
    node_end_views(here, node_members(here, 0, here->size));
}

static void by_leader(node *here)
{
    span output = here->call->output;
    sums total = node_total(here, output);
    node_reduce(here, here->call->input, total);
    node_reduce_between(here, total, output);
    node_bcast(here, output, output);
}

static void by_slices(node *here)
{
    const call *call = here->call;
    blocks input = blocks_even(call->input, here->levels.leaders, call->work.element),
           output = blocks_at(&input, call->output.at);
    span sum = node_summed_slice(here, &input, more(here->leader, 0));
    sums total = node_total(here, sum);
    node_reduce_slices(here, &input, total);
    node_reduce_between(here, total, sum);
    node_collect_slices(here, &output, false);
}

static void build(builder *plan, const call *call)
{
    method chosen = levels_of(&call->work, &call->configuration).method;
    node_build_segments(plan, call,
                        chosen == METHOD_PORTS    ? allreduce_by_ports
                        : chosen == METHOD_FLAT   ? flat
                        : chosen == METHOD_LEADER ? by_leader
                                                  : by_slices);
}

const algorithm allreduce_two_level = {.name = "two_level",
                                       .takes_radix = true,
                                       .writes_slots = true,
                                       .hierarchy = &two_levels,
                                       .methods = METHOD_BIT(FLAT) | METHOD_BIT(LEADER) |
                                                  METHOD_BIT(PORTS) | METHOD_BIT(SLICES) |
                                                  METHOD_BIT(RELAY) | METHOD_BIT(PAIRS),
                                       .build = build,
                                       .cost = levels_cost};
