/* Two-level scan: each run of ranks on a node scans in shared memory, and its total takes part in
 * an exscan between the runs. The relay method is one tree scan over all ranks instead. */
#include "algorithms/catalogue.h"
#include "algorithms/node/combine.h"
#include "algorithms/node/views.h"
#include "algorithms/ports/ports.h"
#include "algorithms/scan/prefix.h"

static span vector_of(const node *here, int index)
{
    return span_head(node_slot(here, index), here->call->input.bytes);
}

/* One hop: every rank adds up the earlier ranks' inputs itself. */
static void flat(node *here)
{
    const call *call = here->call;
    int stage = node_next_stage(here), count = here->me + (call->work.collective == SCAN);
    bool is_read = here->me < here->size - 1;
    /* An in-place input is not offered: its rank overwrites it while others still need it. */
    node_offer(here, call->input.at.space == SPACE_INPUT ? SPACE_INPUT : SPACE_NONE,
               call->input.bytes);
    if (is_read) {
        node_post(here, vector_of(here, here->me), call->input);
        node_signal(here, stage);
    }
    sum_tree tree = tree_of_prefix(here->plan, here->me, count);
    sums *parts = builder_array(here->plan, (size_t)count, sizeof *parts);
    for (int i = 0; i < count; i++) {
        node_await(here, i, stage);
        parts[i] = sums_of_members(
            &tree, i, i + 1,
            i == here->me ? call->input : node_view(here, vector_of(here, i), call->input));
    }
    if (count)
        sums_merged(here->plan, call->output, parts, count);
    node_end_views(here, node_members(here, here->me, here->size - here->me));
}

static void by_relay(node *here)
{
    scan_by_tree(here->plan, here->call, here);
}

/* Leaves in each member's slice the total of the largest subtree that ends with it. Returns the
 * total of all members, if a later node needs it. */
static span add_subtrees(const node *here, const blocks *slices)
{
    for (int width = 1; width < here->size; width *= 2) {
        for (int last = 2 * width - 1; last < here->size; last += 2 * width) {
            span own = node_slice(here, slices, here->leader, last);
            plan_reduce(here->plan, own, node_slice(here, slices, here->leader, last - width), own);
        }
    }
    span total = node_slice(here, slices, here->leader, here->size - 1);
    for (int end = here->size & (here->size - 1); end > 0 && !here->alone; end &= end - 1) {
        span more_of_it =
            total.at.space == SPACE_SCRATCH ? total : plan_scratch(here->plan, total.bytes);
        plan_reduce(here->plan, more_of_it, node_slice(here, slices, here->leader, end - 1), total);
        total = more_of_it;
    }
    return total;
}

/* The leaders convert each member's slot into the next member's prefix. The first member's prefix
 * lies in the second half of the first leader's slot. */
static void by_slices(node *here)
{
    const call *call = here->call;
    span earlier = span_part(node_slot(here, here->first_leader), call->input.bytes,
                             here->index > 0 ? call->input.bytes : 0);
    plan_copy(here->plan, vector_of(here, here->me), call->input);
    plan_add_all_readers(here->plan);
    node_tell_leaders(here);
    if (here->leader != NOBODY) {
        blocks slices = blocks_even(call->input, here->levels.leaders, call->work.element),
               before = blocks_at(&slices, earlier.at);
        struct call between = node_network_call(here, EXSCAN);
        between.input = add_subtrees(here, &slices);
        between.output = block(&before, here->leader);
        node_run_network(here, &between);
        for (int next = 1; next < here->size; next++) {
            int base = next & (next - 1);
            span own = node_slice(here, &slices, here->leader, next - 1);
            if (base || earlier.bytes)
                plan_reduce(
                    here->plan, own,
                    base ? node_slice(here, &slices, here->leader, base - 1) : between.output, own);
        }
    }
    node_hear_leaders(here);
    finish_scan(here->plan, call, here->me ? vector_of(here, here->me - 1) : earlier);
}

static void build(builder *plan, const call *call)
{
    method chosen = levels_of(&call->work, &call->configuration).method;
    node_build_segments(plan, call,
                        chosen == METHOD_PORTS   ? scan_by_ports
                        : chosen == METHOD_FLAT  ? flat
                        : chosen == METHOD_RELAY ? by_relay
                                                 : by_slices);
}

const algorithm scan_two_level = {.name = "two_level",
                                  .takes_radix = true,
                                  .writes_slots = true,
                                  .hierarchy = &two_levels,
                                  .methods = METHOD_BIT(FLAT) | METHOD_BIT(LEADER) |
                                             METHOD_BIT(PORTS) | METHOD_BIT(SLICES) |
                                             METHOD_BIT(RELAY),
                                  .build = build,
                                  .cost = levels_cost};
