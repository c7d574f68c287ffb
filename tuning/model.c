#include "tuning/model.h"

#include "algorithms/node/levels.h"
#include "algorithms/registry.h"

#include <math.h>

/* Each further message of a round costs its rank this share of a latency. */
#define BURST_SHARE 0.125
/* Ranks that use a link without regard for each other get in each other's way. */
#define CONTENTION 1.25
/* Between the ranks of a node. */
#define NODE_LATENCY 0.25e-6
#define NODE_BANDWIDTH 10e9

enum { MOST_RADICES = 5 };

typedef struct best {
    configuration configuration;
    double seconds;
} best;

static void consider(best *so_far, configuration how, double seconds)
{
    if (!so_far->configuration.algorithm || seconds < so_far->seconds)
        *so_far = (best){how, seconds};
}

static double network_seconds(const policy *rules, cost declared, int radix, int ranks_on_a_link)
{
    double extra_messages = declared.burst > 0 ? declared.burst - 1 : declared.rounds * (radix - 2);
    /* The link carries a round's first messages while its rank starts the next. */
    return declared.rounds * rules->latency +
           hypot(extra_messages * BURST_SHARE * rules->latency,
                 declared.bytes * ranks_on_a_link / rules->bandwidth);
}

/* How many vectors or blocks the busiest rank of a node takes from the others, one after another.
 */
static double node_transfers(const workload *work, const levels *split)
{
    double local = split->parts->largest, all = work->ranks,
           tiers = rounds_to_reach(split->parts->largest, FLAT_LIMIT);
    double share = local / split->leaders,
           summed = split->leaders > 1 ? share : fmin(local - 1, (FLAT_LIMIT - 1) * tiers);
    double spread = split->leaders > 1 ? 1 : tiers;
    switch (work->collective) {
    case BCAST:
        return spread + (split->leaders > 1);
    case REDUCE:
        return summed + (split->leaders > 1);
    case ALLREDUCE:
        return summed + spread;
    case SCAN:
    case EXSCAN:
        return 2 * share + 1;
    case REDUCE_SCATTER:
    case REDUCE_SCATTER_BLOCK:
        return summed * all;
    default:
        return collective_is_alltoall(work->collective) ? (share + 1) * all : all;
    }
}

static double two_level_seconds(const policy *rules, const configuration *how, const workload *work)
{
    levels split = levels_of(work, how);
    if (split.parts->count == 1)
        return 0;
    double between = network_seconds(
        rules, configuration_cost(how, work),
        how->network && how->network->takes_radix ? radix_of(how, split.parts->count) : 2,
        split.leaders);
    double inside = (split.leaders > 1 ? 4 : 2) * NODE_LATENCY +
                    node_transfers(work, &split) * (double)work->bytes / NODE_BANDWIDTH;
    /* Segments let the two levels overlap. */
    return fmax(between, inside) +
           fmin(between, inside) / (double)larger(1, divide_up(work->bytes, split.segment));
}

double configuration_seconds(const policy *rules, const configuration *how, const workload *work)
{
    const partition *nodes = &work->resources.layout->nodes;
    if (how->algorithm->methods && how->method != METHOD_DIRECT)
        return nodes->count > 1 ? two_level_seconds(rules, how, work) : 0;
    /* All of a node's ranks share its link, but in a gather or scatter only the root's link is
     * busy. */
    bool one_link = collective_gathers(work->collective) || collective_scatters(work->collective);
    int radix = how->algorithm->takes_radix ? radix_of(how, work->ranks) : 2;
    double seconds =
        network_seconds(rules, configuration_cost(how, work), radix, one_link ? 1 : nodes->largest);
    /* A gather's short messages arrive while the long ones are still being collected. */
    bool contends =
        nodes->largest > 1 && !how->algorithm->methods && !collective_gathers(work->collective);
    return contends ? seconds * CONTENTION : seconds;
}

/* The given radix, or else those that make a difference. Returns how many. */
static int radices_for(const algorithm *taker, int given, int ranks, int radices[MOST_RADICES])
{
    int count = 0;
    radices[count++] = given;
    for (int usual = 4; taker->takes_radix && !given && usual <= 8 && ranks > usual / 2;
         usual *= 2) {
        /* The least that takes as few rounds spreads the messages evenly over them. */
        int even = usual;
        while (even > 2 && rounds_to_reach(ranks, even - 1) == rounds_to_reach(ranks, usual))
            even--;
        if (even < fewer(usual, ranks) && even > usual / 2)
            radices[count++] = even;
        radices[count++] = usual;
    }
    return count;
}

static configuration with_network(const policy *rules, configuration how, const workload *work)
{
    workload network = levels_network_work(work, &how);
    int leaders = levels_of(work, &how).leaders, given_radix = how.radix;
    const algorithm *given = how.network;
    best found = {0};
    for (const registration *entry = NULL;
         network.ranks > 1 && (entry = registry_next(network.collective, entry));) {
        configuration between = {.algorithm = how.network = entry->algorithm, .segment = SIZE_MAX};
        if (between.algorithm->methods || (given && given != between.algorithm) ||
            configuration_refusal(&between, &network))
            continue;
        int radices[MOST_RADICES],
            count = radices_for(between.algorithm, given_radix, network.ranks, radices);
        for (int i = 0; i < count; i++) {
            between.radix = how.radix = radices[i];
            int radix = between.algorithm->takes_radix ? radix_of(&between, network.ranks) : 2;
            consider(
                &found, how,
                network_seconds(rules, configuration_cost(&between, &network), radix, leaders));
        }
    }
    return found.configuration.algorithm ? found.configuration : how;
}

configuration configuration_complete(const policy *rules, configuration how, const workload *work)
{
    if (!how.algorithm->methods || !work->resources.slot_limit ||
        work->resources.layout->nodes.count == 1)
        return how;
    if (how.method)
        return with_network(rules, how, work);
    static const method across_nodes[] = {METHOD_LEADER, METHOD_SLICES, METHOD_DIRECT};
    best found = {0};
    for (size_t i = 0; i < LENGTH(across_nodes); i++) {
        configuration tried = how;
        tried.method = across_nodes[i];
        /* Where sizes are hidden the model knows none, and the other methods send long blocks
         * directly too. */
        bool fits = tried.method != METHOD_DIRECT ||
                    !(how.network || collective_hides_sizes(work->collective));
        if (!fits || !(how.algorithm->methods & 1U << tried.method) ||
            configuration_refusal(&tried, work))
            continue;
        tried = with_network(rules, tried, work);
        consider(&found, tried, configuration_seconds(rules, &tried, work));
    }
    return found.configuration.algorithm ? found.configuration : with_network(rules, how, work);
}

configuration configuration_cheapest(const policy *rules, const workload *work)
{
    best found = {0};
    for (const registration *entry = NULL; (entry = registry_next(work->collective, entry));) {
        configuration how = {.algorithm = entry->algorithm};
        if (configuration_refusal(&how, work))
            continue;
        if (how.algorithm->methods) {
            how = configuration_complete(rules, how, work);
            consider(&found, how, configuration_seconds(rules, &how, work));
            continue;
        }
        int radices[MOST_RADICES], count = radices_for(how.algorithm, 0, work->ranks, radices);
        for (int i = 0; i < count; i++) {
            how.radix = radices[i];
            consider(&found, how, configuration_seconds(rules, &how, work));
        }
    }
    return found.configuration;
}
