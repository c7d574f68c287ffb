#include "algorithms/node/levels.h"

#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/direct.h"
#include "algorithms/patterns/tree.h"
#include "algorithms/ports/split.h"

#include <math.h>

/* Up to these sizes, a call is better off with fewer synchronisations than with shared work. */
#define SHORT_ON_A_NODE (2 * KIB)
#define SHORT_TO_READ_IN_FULL (8 * KIB)
#define SHORT_ON_THE_NETWORK (64 * KIB)
/* A vector in segments of this size keeps a node and the network busy at once. */
#define OVERLAPS_THE_LEVELS (256 * KIB)

/* Where a slot cannot hold a piece this long for every rank, a pass serves only some ranks. */
#define PIECE_WORTH_MOVING (32 * KIB)
enum { RANKS_SERVED_FROM_CACHE = 8 };

/* Returns the method to use if no rule names one, and the cost model finds none clearly cheaper. */
static method usual_method(const workload *work, const partition *parts)
{
    const layout *team = work->resources.layout;
    collective kind = work->collective;
    size_t total = work->bytes * (collective_has_blocks(kind) ? (size_t)work->ranks : 1);
    if (parts->count > 1 && collective_scans(kind))
        return METHOD_RELAY;
    if (parts->count > 1)
        return total <= SHORT_ON_THE_NETWORK ? METHOD_LEADER : METHOD_SLICES;
    bool narrow =
        work->ranks <= (team->crowded ? CROWDED_FLAT_LIMIT : FLAT_LIMIT) && !team->split_nodes;
    if (kind == BCAST || collective_scatters(kind) ||
        (kind == REDUCE && (total <= SHORT_ON_A_NODE || work->ranks == 2)))
        return METHOD_LEADER;
    if (!narrow && collective_scans(kind))
        return METHOD_RELAY;
    if (!narrow && collective_gathers(kind) && work->bytes <= SHORT_ON_A_NODE)
        return METHOD_LEADER;
    if (kind == ALLREDUCE && total * (size_t)(work->ranks - 1) <= SHORT_TO_READ_IN_FULL && narrow)
        return METHOD_FLAT;
    if (total > SHORT_ON_A_NODE || (narrow && collective_has_blocks(kind)) ||
        collective_is_alltoall(kind))
        return METHOD_SLICES;
    return narrow ? METHOD_FLAT : METHOD_LEADER;
}

static size_t most_blocks_of_a_leader(const partition *parts, size_t leaders)
{
    size_t most = divide_up((size_t)parts->largest, leaders), total = 0;
    if (most == divide_up((size_t)parts->smallest, leaders))
        return most * (size_t)parts->count;
    for (int part = 0; part < parts->count; part++)
        total += divide_up((size_t)part_size(parts, part), leaders);
    return total;
}

/* How many ranks a pass of an alltoall or scatter on one node serves. */
static size_t window_of(const workload *work, const configuration *how)
{
    size_t piece = smaller(work->bytes, how->segment ? how->segment : PIECE_WORTH_MOVING);
    size_t room = work->resources.slot_limit;
    if (!work->resources.layout->crowded)
        room = smaller(room, RANKS_SERVED_FROM_CACHE * larger(piece, PIECE_WORTH_MOVING));
    size_t others = (size_t)work->ranks - 1;
    return divide_up(others, larger(1, divide_up(others, larger(1, room / larger(piece, 1)))));
}

static size_t copies_in_a_slot(const workload *work, const configuration *how, const levels *split)
{
    const partition *parts = split->parts;
    collective kind = work->collective;
    size_t ranks = (size_t)work->ranks, largest = (size_t)parts->largest,
           leaders = (size_t)split->leaders;
    if (split->method == METHOD_PORTS)
        return ports_slot_copies(work, ports_radix(work, how, parts), parts);
    if (parts->count == 1 && (collective_is_alltoall(kind) || collective_scatters(kind)))
        return window_of(work, how);
    if (split->blocks_as_slices)
        return ranks;
    if (collective_is_alltoall(kind))
        return ranks + (size_t)parts->count * largest * divide_up(largest, leaders);
    if (collective_scatters(kind))
        return leaders * split->most_blocks;
    if (collective_reduces(kind) && collective_has_blocks(kind))
        return ranks + (parts->count > 1 && leaders > 1 ? split->most_blocks : 0);
    if (collective_scans(kind))
        return 1 + (size_t)(parts->count > 1) + (split->method == METHOD_RELAY && ranks > 2);
    return collective_has_blocks(kind) ? split->most_blocks : 1;
}

/* Returns the default amount of data in a slot. Ranks with cores of their own overlap their copies
 * best with pieces that stay in a core's cache. Crowded ranks and networks pay for each piece, so
 * they get longer ones. */
static size_t usual_slot_bytes(const workload *work, const levels *split)
{
    const layout *team = work->resources.layout;
    if (team->crowded)
        return SIZE_MAX;
    if (split->parts->count > 1)
        return split->parts->largest > 1 && !collective_has_blocks(work->collective)
                   ? OVERLAPS_THE_LEVELS
                   : SIZE_MAX;
    /* If all ranks write before they read, none idles while the first piece is written, so pieces
     * can be longer. */
    bool all_at_once =
        collective_has_blocks(work->collective) && !collective_has_root(work->collective);
    size_t piece =
        larger(32 * KIB, smaller(team->core_cache_bytes / (all_at_once ? 8 : 16), 128 * KIB));
    return piece *
           (collective_has_blocks(work->collective) ? split->copies : (size_t)split->leaders);
}

static bool scans_over_ranks(const workload *work, method way)
{
    return way == METHOD_RELAY && collective_scans(work->collective);
}

static bool has_own_order(const workload *work, const configuration *how, const levels *split)
{
    if (scans_over_ranks(work, split->method) || split->method == METHOD_PORTS)
        return false;
    bool is_unaligned_scan =
        collective_scans(work->collective) && !work->resources.layout->has_aligned_nodes;
    return (split->method == METHOD_RELAY && work->commutative) ||
           (split->parts->count > 1 &&
            (is_unaligned_scan || (how->network && how->network->has_own_order)));
}

static size_t most_partial_sums(const workload *work, const levels *split)
{
    return split->method == METHOD_LEADER
               ? most_posted_sums(work->resources.layout, split->parts, split->order)
               : 1;
}

levels levels_of(const workload *work, const configuration *how)
{
    const layout *team = work->resources.layout;
    /* Ports can send the partial sums of a node whose ranks are not consecutive. */
    bool takes_any_node = how->method == METHOD_PORTS && work->order == RANK_ORDER &&
                          !collective_scans(work->collective);
    levels split = {.parts = workload_keeps_rank_order(work) && !takes_any_node ? &team->runs
                                                                                : &team->nodes};
    split.method = how->method ? how->method : usual_method(work, split.parts);
    split.order = has_own_order(work, how, &split) ? ANY_ORDER : work->order;
    split.leaders =
        split.method == METHOD_LEADER || split.method == METHOD_PORTS ? 1 : split.parts->smallest;
    if (collective_has_blocks(work->collective))
        split.most_blocks = most_blocks_of_a_leader(split.parts, (size_t)split.leaders);
    split.blocks_as_slices = (work->collective == ALLGATHER || work->collective == ALLGATHERV) &&
                             split.parts->count == 1 && work->bytes <= SHORT_ON_A_NODE &&
                             slices_are_collected_in_tiers(team, split.leaders);
    split.copies = larger(1, copies_in_a_slot(work, how, &split));

    size_t wanted = how->segment ? how->segment : usual_slot_bytes(work, &split) / split.copies;
    size_t fitting = smaller(wanted, work->resources.slot_limit / split.copies /
                                         most_partial_sums(work, &split));
    split.segment = whole_elements(fitting > CACHE_LINE ? round_down(fitting, CACHE_LINE) : fitting,
                                   work->element);
    return split;
}

static bool relays_blocks(const workload *work, const configuration *how)
{
    return how->method == METHOD_RELAY && work->collective == ALLTOALL;
}

bool levels_exchange_directly(const workload *work, const configuration *how)
{
    return how->method == METHOD_DIRECT || relays_blocks(work, how);
}

/* Where sizes are hidden, the short blocks go ahead padded if that saves messages between nodes, or
 * saves the root of a gather from awaiting every rank of a wide node. */
bool levels_are_skipped(const workload *work, const configuration *how)
{
    const layout *team = work->resources.layout;
    bool pads = team->nodes.count > 1 ||
                (work->collective == GATHERV && team->size > 2 * FLAT_LIMIT && !team->crowded);
    return levels_exchange_directly(work, how) ||
           (collective_hides_sizes(work->collective) && !pads);
}

/* Returns the levels of the regular call that really runs. If the call hides its sizes, *work and
 * *how are changed to those of its padded blocks. */
static levels regular_levels(workload *work, configuration *how)
{
    if (collective_hides_sizes(work->collective)) {
        *work = padded_workload(work, how);
        how->segment = 0;
    }
    return levels_of(work, how);
}

static const char *refusal(const workload *work, const configuration *how)
{
    const resources *where = &work->resources;
    if (!where->slot_limit)
        return "the team has no shared memory";
    if (how->method == METHOD_PORTS && where->layout->nodes.count == 1)
        return "ports are for several nodes";
    if (relays_blocks(work, how) && where->layout->nodes.count > 1)
        return "an alltoall is relayed on one node only";
    bool exchanges =
        levels_exchange_directly(work, how) || collective_hides_sizes(work->collective);
    if (exchanges && where->slot_limit < CACHE_LINE * (size_t)where->layout->nodes.largest)
        return "the team's shared memory is too small for its ranks";
    if (levels_are_skipped(work, how)) {
        bool pointless = how->method == METHOD_DIRECT && !where->single_copy &&
                         where->layout->nodes.count == 1 &&
                         !collective_hides_sizes(work->collective);
        return pointless ? "ranks cannot copy from each other's memory here" : NULL;
    }
    workload regular = *work;
    configuration plain = *how;
    levels split = regular_levels(&regular, &plain);
    if (split.segment * split.copies * most_partial_sums(&regular, &split) > where->slot_limit)
        return "the team's shared memory is too small for the call";
    if (split.parts->count > 1 && split.method == METHOD_FLAT)
        return "the flat method is for one node";
    if (split.parts->count > 1 && split.method != METHOD_PORTS && how->network &&
        how->network->needs_commutative && !work->commutative)
        return "its network algorithm needs a commutative operation";
    return NULL;
}

static bool keeps_order(const workload *work, const configuration *how)
{
    return levels_of(work, how).order == work->order;
}

/* Maps radices of the ports method that take the same number of rounds to one value, 0 for the
 * default's, since they differ too little to measure. */
static int plainest_radix(const workload *work, const configuration *how, const partition *nodes)
{
    int radix = ports_radix(work, how, nodes),
        usual = ports_radix(work, &(configuration){0}, nodes);
    return rounds_to_reach(nodes->count, radix) == rounds_to_reach(nodes->count, usual)
               ? 0
               : ports_groups(nodes->count, radix);
}

static configuration in_effect(const workload *work, const configuration *how)
{
    collective kind = work->collective;
    configuration same = *how;
    if (levels_are_skipped(work, how)) {
        same.method = levels_exchange_directly(work, how) ? how->method : METHOD_LEADER;
        if (!collective_is_irregular(kind))
            same.segment = smaller(pair_buffer_of(work, how), work->bytes);
        /* A block that is copied once does not use its pair buffer, whatever size that has. */
        if (!collective_is_irregular(kind) && how->method == METHOD_DIRECT &&
            same.segment < work->bytes)
            same.segment = CACHE_LINE;
        return same;
    }
    workload regular = *work;
    configuration plain = *how;
    levels split = regular_levels(&regular, &plain);
    bool has_one_way =
        split.parts->count == 1 && (kind == BCAST || kind == ALLTOALL || kind == SCATTER);
    bool is_slices =
        split.method == METHOD_PAIRS && split.parts->count > 1 && collective_has_blocks(kind);
    same.method = has_one_way ? METHOD_LEADER : is_slices ? METHOD_SLICES : split.method;
    if (split.method == METHOD_PORTS)
        same.radix = plainest_radix(&regular, how, split.parts);
    if (!collective_hides_sizes(kind))
        same.segment = smaller(split.segment, work->bytes);
    return same;
}

static network_part network_part_of(const workload *work, const configuration *how)
{
    network_part part = {*work};
    workload *network = &part.work;
    if (levels_are_skipped(work, how)) {
        bool one_link = collective_has_root(work->collective) && work->collective != BCAST;
        network->ranks = 1;
        part.senders = one_link ? 1 : work->resources.layout->nodes.largest;
        part.segments = SIZE_MAX; /* all messages are under way while the node works */
        return part;
    }
    configuration plain = *how;
    levels split = regular_levels(network, &plain);
    size_t segment = smaller(network->bytes, split.segment), largest = (size_t)split.parts->largest;
    size_t share = divide_up(largest, (size_t)split.leaders);
    part.senders = scans_over_ranks(work, split.method) ? 1 : split.leaders;
    part.segments = larger(1, divide_up(work->bytes, split.segment));
    network->ranks = scans_over_ranks(work, split.method) ? 1 : split.parts->count;
    if (split.method == METHOD_PORTS) {
        part.senders =
            fewer(split.parts->smallest,
                  ports_groups(network->ranks, ports_radix(network, how, split.parts)) - 1);
        network->ranks = 1;
        return part;
    }
    if (collective_is_alltoall(work->collective))
        network->bytes = segment * share * largest;
    else if (collective_has_blocks(work->collective))
        network->bytes = divide_up(segment * split.most_blocks, (size_t)split.parts->count);
    else
        network->bytes = divide_up(segment, (size_t)split.leaders);
    if (work->collective == SCAN)
        network->collective = EXSCAN;
    return part;
}

static bool minds_segment(const workload *work, const configuration *how)
{
    /* For the v-collectives, "segment" is the longest block that goes through shared memory if the
     * levels are skipped. That may be longer in a gatherv, where a rank has only one block to send.
     * In a scatterv, longer buffers would leave the root less room to run ahead. If the levels are
     * not skipped, "segment" is the size to which short blocks are padded. */
    size_t longest = work->collective == GATHERV    ? MIB
                     : work->collective == SCATTERV ? USUAL_PAIR_BUFFER
                                                    : 256 * KIB;
    if (collective_hides_sizes(work->collective))
        return levels_are_skipped(work, how) ? how->segment >= 16 * KIB && how->segment <= longest
                                             : how->segment <= 4 * KIB;
    /* In the direct method the segment only decides between a pair buffer and a single copy, so
     * only values near the block's length are worth trying. */
    if (how->method == METHOD_DIRECT)
        return work->bytes >= KIB && how->segment * 4 >= work->bytes &&
               how->segment < work->bytes * 4;
    return segment_cuts_usefully(work, how) && how->segment <= work->resources.slot_limit;
}

const hierarchy two_levels = {refusal,         keeps_order,   in_effect,
                              network_part_of, minds_segment, .one_node_methods = METHOD_BIT(FLAT)};

static cost cost_of_ports(workload work, configuration how)
{
    levels split = regular_levels(&work, &how);
    return ports_cost(&work, ports_radix(&work, &how, split.parts), split.parts,
                      smaller(work.bytes, split.segment));
}

cost levels_cost(const workload *work, const configuration *how)
{
    const layout *team = work->resources.layout;
    workload remote = *work;
    if (team->nodes.count == 1)
        return (cost){0, 0};
    if (levels_are_skipped(work, how)) {
        remote.ranks -= team->nodes.smallest - 1;
        return any_linear.cost(&remote, how);
    }
    if (scans_over_ranks(work, levels_of(work, how).method)) {
        remote.ranks = team->runs.count;
        cost tree = tree_scan_cost(&remote, how);
        /* Each further segment adds one round. */
        double segment = (double)smaller(work->bytes, levels_of(work, how).segment),
               further = (double)work->bytes / fmax(segment, 1) - 1;
        return (cost){tree.rounds + further,
                      (tree.bytes / fmax((double)work->bytes, 1) + further) * segment};
    }
    network_part part = network_part_of(work, how);
    configuration between = {.algorithm = how->network, .radix = how->radix, .segment = SIZE_MAX};
    cost one = how->method == METHOD_PORTS ? cost_of_ports(*work, *how)
                                           : between.algorithm->cost(&part.work, &between);
    double segments = (double)part.segments;
    return (cost){one.rounds * segments, one.bytes * segments, one.burst * segments};
}
