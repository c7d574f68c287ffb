#include "algorithms/node/prices.h"

#include "algorithms/node/direct_exchange.h"

#include <math.h>

enum { MOST_TIERS = 12 };

/* The tree of subgroups.h, if all subgroups of a tier were alike. */
typedef struct even_tree {
    int depth;
    struct {
        double subgroups, others; /* each has a leader and so many others */
        peer_mix peers;
    } tiers[MOST_TIERS];
} even_tree;

static even_tree even_tree_of(const pricing *sum)
{
    even_tree tree = {0};
    int members = sum->ranks, limit = subgroup_limit(sum->team);
    for (distance within = SAME_CACHE; within <= sum->farthest; within++) {
        for (int parts = sum->parts[within]; members > parts; tree.depth++) {
            int subgroups = parts * ((members - 1) / (parts * limit) + 1);
            tree.tiers[tree.depth].subgroups = subgroups;
            tree.tiers[tree.depth].others = (double)members / subgroups - 1;
            tree.tiers[tree.depth].peers = peers_at(sum, within);
            members = subgroups;
        }
    }
    return tree;
}

node_price price_segments(const workload *work, const configuration *how,
                          const node_figures *figures, void (*describe)(priced_node *here))
{
    if (levels_exchange_directly(work, how))
        return price_direct_exchange(work, how, figures);
    levels split = levels_of(work, how);
    double passes = (double)larger(1, divide_up(work->bytes, split.segment));
    priced_node here = {pricing_open(work, split.parts->largest, figures),
                        work,
                        split,
                        split.parts->count == 1,
                        split.parts->largest,
                        split.leaders,
                        (double)work->bytes / passes,
                        passes};
    describe(&here);
    return pricing_close(&here.sum, here.passes);
}

static void climb(priced_node *here, const even_tree *tree, int tiers, double bytes, tree_load load)
{
    for (int i = 0; i < tiers; i++) {
        double leaders = tree->tiers[i].subgroups, others = tree->tiers[i].others;
        price_reading(&here->sum, (reading){leaders, others, bytes, tree->tiers[i].peers,
                                            leaders * others, .reduces = load == TREE_REDUCES});
        if (load == TREE_GATHERS)
            bytes *= others + 1;
    }
}

void price_fan_in(priced_node *here, double bytes, tree_load load)
{
    even_tree tree = even_tree_of(&here->sum);
    price_copying(&here->sum, more(1, here->sum.ranks - 1), bytes);
    if (collective_has_all(here->work->collective, TO_ROOT))
        pricing_hand_on(&here->sum);
    climb(here, &tree, tree.depth, bytes, load);
}

void price_bcast(priced_node *here, double bytes, bool one_way)
{
    even_tree tree = even_tree_of(&here->sum);
    if (tree.depth > 2 && bcast_skips_tiers((size_t)bytes, (int)tree.tiers[0].subgroups)) {
        tree.depth = 2;
        tree.tiers[1].subgroups = 1;
        tree.tiers[1].others = tree.tiers[0].subgroups - 1;
        tree.tiers[1].peers = peers_in_other_caches(&here->sum);
    }
    price_copying(&here->sum, 1, bytes);
    for (int i = tree.depth - 1; i >= 0; i--) {
        if (one_way)
            pricing_hand_on(&here->sum);
        double leaders = tree.tiers[i].subgroups;
        price_reading(&here->sum, (reading){leaders * tree.tiers[i].others, 1, bytes,
                                            tree.tiers[i].peers, leaders, .user_data = i == 0});
    }
}

void price_sync(priced_node *here)
{
    even_tree tree = even_tree_of(&here->sum);
    if (tree.depth > 1) {
        climb(here, &tree, tree.depth, 0, TREE_GATHERS);
        price_bcast(here, 0, false);
    } else {
        price_reading(&here->sum, (reading){here->size, here->size - 1, 0,
                                            peers_anywhere(&here->sum), here->size});
    }
}

void price_tell_leaders(priced_node *here)
{
    if (here->levels.leaders == 1)
        price_fan_in(here, 0, TREE_GATHERS);
    else
        price_sync(here);
}

void price_hear_leaders(priced_node *here)
{
    if (here->levels.leaders == 1)
        price_bcast(here, 0, false);
    else
        price_sync(here);
}

/* Every rank waits for its neighbour in each turn, so the farthest pair sets the pace. */
static void price_relay(priced_node *here, double bytes)
{
    pricing *sum = &here->sum;
    peer_mix pace = peers_at(sum, sum->farthest);
    double waits = here->size - 1, slice = bytes / here->size;
    node_price each = {
        {[PRICE_HANDOVERS] = waits * pace.latency * (bytes > NOTE_BYTES ? 1 + LOOK_SHARE : 1),
         [PRICE_COPIES] =
             slice / sum->figure[FIGURE_BANDWIDTH + SAME_CACHE] +
             waits * (slice * pace.seconds_a_byte + pricing_reduce_seconds(sum, slice))}};
    price_phase(sum, here->size, waits, each,
                pricing_shared_seconds(sum, 0, pace, here->size, here->size * bytes));
}

void price_reduce_slices(priced_node *here, double bytes)
{
    pricing *sum = &here->sum;
    if (here->levels.method == METHOD_RELAY && here->work->commutative &&
        here->levels.leaders == sum->ranks) {
        price_relay(here, bytes);
        return;
    }
    even_tree tree = even_tree_of(sum);
    double slice = bytes / here->leaders;
    pricing_use_memory(sum, here->size * bytes * fmin(here->passes, 2));
    if (!slices_are_summed_in_subgroups(sum->team, tree.depth, sum->ranks, (size_t)bytes)) {
        price_copying(sum, here->size, bytes - slice);
        price_reading(sum, (reading){here->leaders, here->size - 1, slice, peers_anywhere(sum),
                                     here->size, .in_slot = bytes > NOTE_BYTES, .reduces = true});
        return;
    }
    double subgroups = tree.tiers[0].subgroups, others = tree.tiers[0].others;
    price_copying(sum, here->size, bytes);
    price_reading(sum, (reading){here->size, others, bytes / (others + 1), tree.tiers[0].peers,
                                 here->size, .in_slot = true, .reduces = true});
    climb(here, &tree, 1, 0, TREE_GATHERS);
    price_reading(sum, (reading){here->leaders, subgroups - 1, slice, peers_in_other_caches(sum),
                                 subgroups, .in_slot = true, .reduces = true});
}

void price_collect_slices(priced_node *here, double bytes, bool root_only)
{
    pricing *sum = &here->sum;
    double slice = bytes / here->leaders, readers = root_only ? 1 : here->size;
    if (!slices_are_collected_in_tiers(sum->team, here->levels.leaders)) {
        price_copying(sum, readers, root_only ? 0 : slice);
        price_reading(sum, (reading){readers, here->leaders - 1, slice, peers_anywhere(sum),
                                     here->leaders, .same_data = true,
                                     .in_slot = bytes > NOTE_BYTES, .user_data = true});
        return;
    }
    even_tree tree = even_tree_of(sum);
    double members = tree.tiers[0].others + 1, fetchers = root_only ? members : here->size;
    /* A share's slices come from ranks in a row, so some member has all of them far away. */
    peer_mix far = peers_at(sum, sum->farthest), anywhere = peers_anywhere(sum);
    far.outside_cache = anywhere.outside_cache;
    far.outside_package = anywhere.outside_package;
    price_reading(sum, (reading){fetchers, here->leaders / members, slice, far, here->leaders,
                                 .in_slot = true});
    price_reading(sum, (reading){readers, members, bytes / members, tree.tiers[0].peers, fetchers,
                                 .in_slot = true, .user_data = true});
}

void price_scan_by_tree(priced_node *here)
{
    even_tree tree = even_tree_of(&here->sum);
    price_copying(&here->sum, here->size, here->bytes);
    climb(here, &tree, tree.depth - here->alone, here->bytes, TREE_REDUCES);
    if (tree.depth == 0)
        return;
    /* The lower tiers' totals are read while the leaders add up the higher ones. */
    double subgroups = tree.tiers[0].subgroups, others = tree.tiers[tree.depth - 1].others;
    if (tree.depth > 1)
        price_reading(&here->sum,
                      (reading){subgroups, others, here->bytes, tree.tiers[tree.depth - 1].peers,
                                others + 1, .reduces = true});
    price_reading(&here->sum,
                  (reading){here->size, tree.depth > 1 ? 1 : others, here->bytes,
                            tree.tiers[0].peers, tree.depth > 1 ? subgroups : here->size,
                            .reduces = true, .user_data = true});
}

void price_chain(priced_node *here)
{
    pricing *sum = &here->sum;
    double bytes = here->bytes, copy = bytes / sum->figure[FIGURE_BANDWIDTH + SAME_CACHE],
           memory =
               pricing_shared_seconds(sum, 0, (peer_mix){0}, here->size, 2 * here->size * bytes);
    price_copying(sum, 1, bytes);
    pricing_hand_on(sum);
    /* The first pass goes through every rank of every node in turn. */
    double nodes = (double)(here->work->ranks - 1) / more(1, sum->team->nodes.largest - 1);
    for (distance apart = SAME_CACHE; apart <= sum->farthest; apart++) {
        peer_mix before = peers_at(sum, apart);
        double steps = sum->team->fullest.steps[apart] * nodes,
               adding = bytes * before.seconds_a_byte + pricing_reduce_seconds(sum, bytes);
        price_phase(
            sum, 1, steps,
            (node_price){
                {[PRICE_HANDOVERS] = steps * before.latency, [PRICE_COPIES] = steps * adding}},
            0);
        /* Further passes follow at the pace of the slowest rank. */
        sum->stage = fmax(before.latency + adding + copy, memory);
        pricing_hand_on(sum);
    }
}

node_price price_direct_exchange(const workload *work, const configuration *how,
                                 const node_figures *figures)
{
    collective kind = work->collective;
    workload sized = *work;
    if (collective_hides_sizes(kind))
        sized.bytes = TYPICAL_HIDDEN_BLOCK;
    pricing sum = pricing_open(&sized, work->resources.layout->nodes.largest, figures);
    direct_exchange exchange = direct_exchange_of(work, how);
    double size = sum.ranks, others = size - 1, bytes = (double)sized.bytes, passes = 1;
    if (exchange.in_pieces)
        passes = ceil(bytes / (double)exchange.buffer_bytes);
    bool buffered = exchange.in_pieces || sized.bytes <= exchange.buffer_bytes,
         from_root = collective_has_all(kind, FROM_ROOT);
    reading phase = {.readers = exchange.gathers ? 1
                                : from_root      ? others
                                                 : size,
                     .count = from_root ? 1 : others,
                     .bytes = bytes / passes,
                     .from = peers_anywhere(&sum),
                     .sources = exchange.gathers ? others
                                : from_root      ? 1
                                                 : size,
                     .same_data = exchange.one_block,
                     .in_slot = collective_splits_input(kind) && bytes * others > NOTE_BYTES,
                     .user_data = true,
                     .single_copy = !buffered};
    if (buffered) {
        price_copying(&sum, phase.sources,
                      phase.bytes * (collective_splits_input(kind) ? others : 1));
    } else if (collective_has_root(kind)) {
        /* The others copy in parallel, all but the root's share of each block. */
        phase.readers = others;
        phase.count = phase.sources = 1;
        phase.bytes -= (double)root_share(work, sum.ranks, sized.bytes);
    }
    if (!collective_has_root(kind))
        price_copying(&sum, size, phase.bytes);
    price_reading(&sum, phase);
    /* A sender may not return before its block has been read. */
    if (!buffered)
        price_reading(&sum, (reading){1, others, 0, phase.from, others});
    return pricing_close(&sum, passes);
}
