#include "algorithms/ports/split.h"

#include "algorithms/node/subgroups.h"

static bool is_all_to_all(collective kind)
{
    return collective_splits_input(kind) && !collective_scatters(kind);
}

int ports_radix(const workload *work, const configuration *how, const partition *nodes)
{
    int wanted = is_all_to_all(work->collective) ? nodes->count
                 : how->radix                    ? how->radix
                                                 : nodes->smallest + 1;
    return more(2, fewer(wanted, nodes->count));
}

/* Takes the fewest groups that need no more rounds. A power of two that divides the nodes evenly is
 * better still, since the groups are then subtrees of a sum. */
int ports_groups(int nodes, int radix)
{
    int rounds = rounds_to_reach(nodes, radix), groups = fewer(radix, nodes);
    while (groups > 2 && rounds_to_reach(nodes, groups - 1) == rounds)
        groups--;
    int aligned = (int)power_of_two_from((size_t)groups);
    return aligned <= radix && nodes % aligned == 0 ? aligned : groups;
}

node_range ports_group(node_range all, int groups, int index)
{
    int64_t size = range_size(all);
    return (node_range){all.first + (int)(index * size / groups),
                        all.first + (int)((index + 1) * size / groups)};
}

int ports_group_of(node_range all, int groups, int node)
{
    return (int)((((int64_t)node - all.first + 1) * groups - 1) / range_size(all));
}

bool ports_sum_scattered_ranks(const workload *work, const partition *nodes)
{
    return work->order == RANK_ORDER && nodes->count != work->resources.layout->runs.count;
}

/* Returns the most partial sums in a message that stands for up to `group` nodes. */
static size_t most_partial_sums(const workload *work, const partition *nodes, int group)
{
    bool nodes_are_subtrees =
        work->order != RANK_ORDER || work->resources.layout->has_aligned_nodes;
    if (work->order == ANY_ORDER || (group == 1 && nodes_are_subtrees))
        return 1;
    return ports_sum_scattered_ranks(work, nodes)
               ? (size_t)group * (size_t)nodes->largest
               : 2 * (size_t)rounds_to_reach(group * nodes->largest + 1, 2);
}

/* Estimates the partial sums in such a message, for the cost: about half of most_partial_sums, and
 * one if the group is a subtree. */
static double usual_partial_sums(const workload *work, const partition *nodes, int group)
{
    if (ports_sum_scattered_ranks(work, nodes))
        return nodes->largest;
    bool nodes_are_subtrees =
        work->order != RANK_ORDER || work->resources.layout->has_aligned_nodes;
    int leaves = nodes_are_subtrees ? group : group * nodes->largest;
    return work->order == ANY_ORDER || (nodes_are_subtrees && (group & (group - 1)) == 0)
               ? 1
               : rounds_to_reach(leaves, 2);
}

static size_t links_of_a_port(int groups, const partition *nodes)
{
    return divide_up((size_t)groups - 1, (size_t)nodes->smallest);
}

size_t ports_slot_copies(const workload *work, int radix, const partition *nodes)
{
    collective kind = work->collective;
    size_t ranks = (size_t)work->ranks, largest = (size_t)nodes->largest;
    if (is_all_to_all(kind))
        return ranks + links_of_a_port(nodes->count, nodes) * largest *
                           (collective_reduces(kind) ? most_partial_sums(work, nodes, 1) : largest);
    if (!collective_reduces(kind))
        return !collective_has_blocks(kind) ? 1
               : collective_scatters(kind)  ? ranks
                                            : largest + 2 * ranks;
    /* A reduction's slot holds the member's own sums, and for each round the hub's sums and a
     * port's arrivals. */
    size_t copies = most_posted_sums(work->resources.layout, nodes, work->order);
    int rounds = rounds_to_reach(nodes->count, radix);
    for (int round = 0, group = 1; round < rounds; round++) {
        copies += most_partial_sums(work, nodes, group) * (1 + links_of_a_port(radix, nodes));
        group = (int)smaller((size_t)group * (size_t)radix, (size_t)nodes->count);
    }
    return copies;
}

cost ports_cost(const workload *work, int radix, const partition *nodes, size_t bytes)
{
    collective kind = work->collective;
    double ranks_a_node = (double)work->ranks / nodes->count;
    cost total = {0};
    for (int size = nodes->count; size > 1;) {
        int groups = ports_groups(size, radix);
        double links = (double)links_of_a_port(groups, nodes), copies = 1;
        size = (int)divide_up((size_t)size, (size_t)groups);
        if (collective_has_blocks(kind))
            copies = size * ranks_a_node * (collective_is_alltoall(kind) ? ranks_a_node : 1);
        if (collective_reduces(kind))
            copies *= usual_partial_sums(work, nodes, size);
        total = cost_sum(total, (cost){1, links * copies * (double)bytes, links});
    }
    total.burst = total.burst > total.rounds ? total.burst : 0;
    return total;
}
