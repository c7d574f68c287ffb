#include "tuning/message_price.h"

#include "algorithms/build.h"
#include "algorithms/registry.h"

#include <math.h>

/* UCX moves a long message in fragments, and each costs this share of a message. */
#define FRAGMENT_BYTES 8192.0
#define FRAGMENT_SHARE 0.5

message_prices message_prices_of(const workload *work, const node_figures *figures)
{
    message_prices prices = {pricing_open(work, work->ranks, figures)};
    const pricing *node = &prices.node;
    double near[SAME_NODE] = {0}, each_level[SAME_NODE] = {0};
    int steps_beyond = work->ranks - 1;
    for (distance within = SAME_CACHE; within < node->farthest; within++) {
        steps_beyond -= node->team->fullest.steps[within];
        near[within] = (double)steps_beyond / (work->ranks - 1);
        /* Where a peer is twice as far in each round, so many of the rounds leave a part. */
        each_level[within] = fmax(near[within], log(node->parts[within]) / log(work->ranks));
    }
    prices.near = peers_beyond(node, near);
    prices.each_level = peers_beyond(node, each_level);
    prices.anywhere = peers_anywhere(node);
    return prices;
}

static void add_messages(pricing *sum, const message_prices *prices, const configuration *how,
                         const workload *work, cost declared)
{
    collective kind = work->collective;
    int radix = how->algorithm->takes_radix ? radix_of(how, work->ranks) : 2;
    double further = declared.burst > 0 ? declared.burst - declared.rounds
                                        : declared.rounds * (radix - 2),
           message = sum->figure[FIGURE_MESSAGE];
    bool to_each_rank = declared.burst > 0 || (declared.rounds >= work->ranks - 1);
    peer_mix peers = how->algorithm->sends_near ? prices->near : prices->anywhere;
    /* In a ring each rank waits for the one before, so the farthest pair sets the pace. */
    if (to_each_rank && how->algorithm->sends_near)
        peers.seconds_a_byte = peers_at(sum, sum->farthest).seconds_a_byte;
    double latency = to_each_rank ? peers.latency : prices->each_level.latency;
    /* The sender copies into shared memory, and the receiver out of it. */
    double seconds_a_byte = 1 / sum->figure[FIGURE_BANDWIDTH + SAME_CACHE] + peers.seconds_a_byte +
                            FRAGMENT_SHARE * message / FRAGMENT_BYTES;
    /* Reducing adds to what has come, and blocks that are forwarded are packed and unpacked. */
    double local = collective_reduces(kind) ? 2 * pricing_reduce_seconds(sum, declared.bytes) : 0;
    if (collective_splits_input(kind) && !to_each_rank)
        local += 2 * declared.bytes / sum->figure[FIGURE_BANDWIDTH + SAME_CACHE];
    node_price each = {{[PRICE_MESSAGES] = declared.rounds * (message + latency) +
                                           further * (message + LOOK_SHARE * peers.latency) +
                                           declared.bytes * seconds_a_byte,
                        [PRICE_COPIES] = local}};
    if (to_each_rank)
        each.of[PRICE_MESSAGES] *= CONTENTION;
    double senders = collective_has_root(kind) && collective_has_blocks(kind) ? 1 : work->ranks,
           all = senders * declared.bytes;
    price_phase(sum, senders, declared.rounds + further, each,
                CONTENTION * pricing_shared_seconds(sum, all, peers, senders,
                                                    (collective_reduces(kind) ? 4 : 2) * all));
}

node_price message_price(const message_prices *prices, const configuration *how,
                         const workload *work)
{
    pricing sum = prices->node;
    workload sized = *work;
    if (collective_hides_sizes(work->collective))
        sized.bytes = TYPICAL_HIDDEN_BLOCK;
    add_messages(&sum, prices, how, &sized, configuration_cost(how, &sized));
    if (collective_has_blocks(work->collective) && !collective_reduces(work->collective))
        price_copying(&sum, collective_has_root(work->collective) ? 1 : work->ranks,
                      (double)sized.bytes);
    /* Its declared cost is that of the padded short blocks alone. */
    if (collective_hides_sizes(work->collective) && !how->algorithm->takes_hidden_sizes) {
        configuration straight = {.algorithm = &any_linear};
        add_messages(&sum, prices, &straight, &sized, configuration_cost(&straight, &sized));
    }
    return sum.pass;
}
