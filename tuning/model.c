#include "tuning/model.h"

#include "algorithms/build.h"
#include "algorithms/call/bounds.h"
#include "algorithms/catalogue.h"
#include "algorithms/registry.h"

#include <math.h>

/* The slowdown when a node's ranks use its network link without coordination. */
#define CONTENTION 1.25
/* A switch has ports for about NODES_A_SWITCH nodes. In a larger team, messages cross two further
 * switches. */
#define NODES_A_SWITCH 32
#define FURTHER_SWITCHES_SECONDS 0.4e-6
/* The model cannot tell close prices apart, so on one node another method must be this much cheaper
 * than an algorithm's own. */
#define CLEARLY_CHEAPER 0.9

enum { MOST_RADICES = 7 };

typedef struct best {
    configuration configuration;
    double seconds;
} best;

/* Keeps the cheaper configuration. A NaN price, which means that memory ran out, discards the whole
 * result: this rank might otherwise choose differently from the others. */
static void consider(best *so_far, configuration how, double seconds)
{
    if (isnan(seconds) || isnan(so_far->seconds))
        *so_far = (best){.seconds = NAN};
    else if (!so_far->configuration.algorithm || seconds < so_far->seconds)
        *so_far = (best){how, seconds};
}

static double further_messages(cost declared, int radix)
{
    return declared.burst > 0 ? fmax(0, declared.burst - declared.rounds)
                              : declared.rounds * (radix - 2);
}

/* The time lost to crowding. A crowded rank waits for a time slice in each round. If the senders
 * outnumber the cores, they wait for one with every message. */
static double crowding_seconds(const policy *rules, const workload *work, cost declared, int radix,
                               int senders)
{
    const layout *team = work->resources.layout;
    if (!team->crowded)
        return 0;
    double cores = cores_for(team, team->nodes.largest);
    double time_slices =
        senders > cores ? (declared.rounds + further_messages(declared, radix)) * senders / cores
                        : declared.rounds;
    /* Over TCP, the senders also compete for the cores to run the kernel's part of each message. */
    bool shares_kernel = senders > cores && team->nodes.count > 1 && rules->link.kind == LINK_TCP;
    return time_slices *
           (policy_figures(rules, team)->of[FIGURE_TURN] * team->nodes.largest / cores +
            (shares_kernel ? rules->latency : 0));
}

/* The time that each further message of a round costs the busiest rank. The round's first message
 * is counted in the latency. */
static double message_seconds(const policy *rules, collective kind)
{
    bool fans_out = kind == BCAST || collective_scatters(kind),
         fans_in = collective_has_root(kind) && !fans_out;
    return (fans_in ? 0 : policy_send_seconds(rules)) +
           (fans_out ? 0 : policy_receive_seconds(rules));
}

static double network_seconds(const policy *rules, const workload *work, cost declared, int radix,
                              int ranks_on_a_link)
{
    double switches =
        work->resources.layout->nodes.count > NODES_A_SWITCH ? FURTHER_SWITCHES_SECONDS : 0;
    double further = further_messages(declared, radix),
           on_the_core = further * message_seconds(rules, work->collective),
           on_the_link =
               ranks_on_a_link * fmax(declared.bytes / rules->bandwidth,
                                      (declared.rounds + further) / policy_message_rate(rules));
    /* An RDMA adapter carries a round's first messages while the core starts the next, so the two
     * times overlap. Over TCP the core does both. */
    double seconds = declared.rounds * (rules->latency + switches) +
                     (rules->link.kind == LINK_TCP ? on_the_core + on_the_link
                                                   : hypot(on_the_core, on_the_link));
    /* Break ties in favour of an algorithm that sends straight to each rank, since it packs
     * nothing. */
    return declared.burst > 0 ? 0.99 * seconds : seconds;
}

static int radix_in_effect(const algorithm *taker, const configuration *how, int ranks)
{
    return taker && taker->takes_radix ? radix_of(how, ranks) : 2;
}

static estimate hierarchical_estimate(const policy *rules, const configuration *how,
                                      const workload *work)
{
    estimate found = {.node =
                          node_price_of(how, work, policy_figures(rules, work->resources.layout))};
    double inside = found.seconds = price_total(&found.node);
    if (work->resources.layout->nodes.count == 1)
        return found;
    network_part part = how->algorithm->hierarchy->network(work, how);
    cost declared = configuration_cost(how, work);
    int radix = radix_in_effect(how->network, how, part.work.ranks);
    double crowding = crowding_seconds(rules, work, declared, radix, part.senders);
    found.network = network_seconds(rules, work, declared, radix, part.senders);
    found.node.of[PRICE_CROWDING] += crowding;
    found.seconds = inside + found.network -
                    fmin(found.network, inside) * (1 - 1 / (double)part.segments) + crowding;
    return found;
}

static estimate estimate_across_nodes(const policy *rules, const configuration *how,
                                      const workload *work)
{
    const partition *nodes = &work->resources.layout->nodes;
    /* All of a node's ranks share its link, but in a gather or scatter only the root's is busy. */
    bool one_link = collective_gathers(work->collective) || collective_scatters(work->collective);
    cost declared = configuration_cost(how, work);
    int radix = radix_in_effect(how->algorithm, how, work->ranks);
    double seconds = network_seconds(rules, work, declared, radix, one_link ? 1 : nodes->largest),
           crowding = crowding_seconds(rules, work, declared, radix, nodes->largest);
    /* A gather pays no contention: its short messages arrive while the long ones are still being
     * collected. */
    bool contends = nodes->largest > 1 && !collective_gathers(work->collective);
    seconds *= contends ? CONTENTION : 1;
    return (estimate){seconds + crowding, seconds, {{[PRICE_CROWDING] = crowding}}};
}

/* A message on a node is copied into shared memory and out of it, in fragments. */
static estimate estimate_on_one_node(const policy *rules, const configuration *how,
                                     const workload *real)
{
    enum { COPIES_OF_A_MESSAGE = 4 };
    const layout *team = real->resources.layout;
    const double *figure = policy_figures(rules, team)->of;
    workload work = *real;
    work.bytes = priced_bytes(real);
    cost declared = configuration_cost(how, &work);
    /* With hidden sizes, only short blocks are padded. Add the cost of sending the long ones
     * straight to their ranks. */
    if (collective_hides_sizes(work.collective) && !how->algorithm->takes_hidden_sizes)
        declared = cost_sum(declared, any_linear.cost(&work, how));
    int radix = radix_in_effect(how->algorithm, how, work.ranks);
    distance apart = team->split_nodes ? SAME_NUMA : SAME_CACHE;
    double sharing = work.ranks / cores_for(team, work.ranks);
    node_price price = {
        {[PRICE_MESSAGES] =
             sharing * ((declared.rounds + further_messages(declared, radix)) *
                            (figure[FIGURE_MESSAGE] + figure[FIGURE_LATENCY + apart]) +
                        COPIES_OF_A_MESSAGE * declared.bytes / figure[FIGURE_BANDWIDTH + apart]),
         [PRICE_CROWDING] = crowding_seconds(rules, &work, declared, radix, work.ranks)}};
    /* In a rooted call, only a few ranks move the declared bytes. */
    if (!collective_has_root(work.collective))
        price.of[PRICE_LINKS] =
            fmax(0, messages_shared_seconds(team, policy_figures(rules, team), declared.bytes) -
                        price.of[PRICE_MESSAGES]);
    return (estimate){price_total(&price), .node = price};
}

estimate configuration_estimate(const policy *rules, const configuration *how, const workload *work)
{
    if (work->ranks == 1)
        return (estimate){0};
    if (how->algorithm->hierarchy)
        return hierarchical_estimate(rules, how, work);
    return work->resources.layout->nodes.count > 1 ? estimate_across_nodes(rules, how, work)
                                                   : estimate_on_one_node(rules, how, work);
}

double configuration_seconds(const policy *rules, const configuration *how, const workload *work)
{
    return configuration_estimate(rules, how, work).seconds;
}

/* Returns the largest radix worth pricing. Only over RDMA is a message cheap enough for its sender
 * that a radix over 8 can pay. */
static int widest_radix(const policy *rules, const layout *team)
{
    return team->nodes.count > 1 && rules->link.kind == LINK_RDMA && !team->crowded ? 16 : 8;
}

/* Lists the radices to price: only the given one if it is set, and otherwise the default and those
 * that make a difference. Returns their number. */
static int radices_for(const algorithm *taker, int given, const workload *work, int widest,
                       int radices[MOST_RADICES])
{
    int count = 0, ranks = work->ranks;
    radices[count++] = given;
    for (int usual = 4; taker->takes_radix && !given && usual <= widest && ranks > usual / 2;
         usual *= 2) {
        /* The smallest radix that needs no more rounds spreads the messages most evenly over
         * them. */
        int even = usual;
        while (even > 2 && rounds_to_reach(ranks, even - 1) == rounds_to_reach(ranks, usual))
            even--;
        /* If the order of sums is fixed, only a power of two avoids sending several partial
         * sums. */
        if (even < fewer(usual, ranks) && even > usual / 2 && work->order == ANY_ORDER)
            radices[count++] = even;
        radices[count++] = usual;
    }
    return count;
}

static configuration with_network(const policy *rules, const layout *team, configuration how,
                                  const network_part *part)
{
    int given_radix = how.radix;
    const algorithm *given = how.network;
    const workload *network = &part->work;
    best found = {0};
    for (const registration *entry = NULL;
         network->ranks > 1 && (entry = registry_next(network->collective, entry));) {
        configuration between = {.algorithm = entry->algorithm, .segment = SIZE_MAX};
        if (between.algorithm->hierarchy ||
            (given ? given != between.algorithm
                   : between.algorithm->has_own_order && network->order != ANY_ORDER) ||
            configuration_refusal(&between, network))
            continue;
        int radices[MOST_RADICES], count = radices_for(between.algorithm, given_radix, network,
                                                       widest_radix(rules, team), radices);
        for (int i = 0; i < count; i++) {
            how.network = between.algorithm;
            between.radix = how.radix = radices[i];
            consider(&found, how,
                     network_seconds(rules, network, configuration_cost(&between, network),
                                     radix_in_effect(how.network, &between, network->ranks),
                                     part->senders));
        }
    }
    return found.configuration.algorithm ? found.configuration : how;
}

/* Picks the radix of the ports method, unless it is given. The default is one port for each rank; a
 * power of two up to 16 is taken if the network prices it lower. */
static configuration with_ports(const policy *rules, configuration how, const workload *work)
{
    best found = {0};
    for (int radix = 0; !how.radix && radix <= 16; radix = more(2, 2 * radix)) {
        configuration tried = how;
        tried.radix = radix;
        if (!configuration_refusal(&tried, work))
            consider(&found, tried,
                     network_seconds(rules, work, configuration_cost(&tried, work), 2,
                                     how.algorithm->hierarchy->network(work, &tried).senders));
    }
    return found.configuration.algorithm ? found.configuration : how;
}

/* Picks a segment size that suits the network. Two segments are under way at once, so each must
 * keep the link busy for one latency. Within that limit, more segments overlap the node's work
 * better. Over TCP each segment costs system calls, so the algorithm's default is kept. */
static size_t segment_for_link(const policy *rules, const configuration *how, const workload *work)
{
    enum { SEGMENTS_TO_OVERLAP = 8 };
    const partition *nodes = &work->resources.layout->nodes;
    if (how->segment || rules->link.kind == LINK_TCP || nodes->count == 1 || nodes->largest == 1 ||
        work->resources.layout->crowded || collective_has_blocks(work->collective) ||
        how->method == METHOD_DIRECT)
        return how->segment;
    size_t in_flight =
        power_of_two_from((size_t)fmin(rules->latency * rules->bandwidth, (double)MIB));
    size_t least = larger(in_flight, 32 * KIB);
    size_t segment = larger(least, smaller(power_of_two_from(work->bytes) / SEGMENTS_TO_OVERLAP,
                                           SEGMENTS_TO_OVERLAP * least));
    return segment < work->bytes ? segment : 0;
}

static best cheapest_method(const policy *rules, configuration how, const workload *work)
{
    const hierarchy *hooks = how.algorithm->hierarchy;
    bool one_node = work->resources.layout->nodes.count == 1;
    best found = {0};
    /* On one node, all methods are equivalent for a call with hidden sizes, except that an
     * alltoallv can use single copies. An alltoallw's blocks mostly have holes, which rule single
     * copies out. */
    unsigned allowed = !one_node                       ? ~METHOD_BIT(AUTOMATIC)
                       : work->collective == ALLTOALLV ? METHOD_BIT(AUTOMATIC) | METHOD_BIT(DIRECT)
                       : collective_hides_sizes(work->collective) ? METHOD_BIT(AUTOMATIC)
                                                                  : ~0U;
    for (configuration tried = how; tried.method < METHODS; tried.method++) {
        if (!algorithm_has_method(how.algorithm, tried.method) || !(allowed & 1U << tried.method) ||
            configuration_refusal(&tried, work) ||
            (!how.network && !configuration_keeps_order(&tried, work)))
            continue;
        configuration whole = tried;
        if (!one_node) {
            whole.segment = segment_for_link(rules, &tried, work);
            network_part part = hooks->network(work, &whole);
            /* Skip a method that runs no network algorithm, if one was given: it would be ignored.
             * Also skip it for hidden sizes, ports excepted: its price would leave out the short
             * blocks that the other methods are priced for. */
            if (part.work.ranks == 1 && (how.network || (collective_hides_sizes(work->collective) &&
                                                         tried.method != METHOD_PORTS)))
                continue;
            whole = tried.method == METHOD_PORTS
                        ? with_ports(rules, whole, work)
                        : with_network(rules, work->resources.layout, whole, &part);
        }
        double seconds = configuration_seconds(rules, &whole, work);
        consider(&found, whole, tried.method ? seconds : seconds * CLEARLY_CHEAPER);
    }
    return found;
}

workload as_priced(const workload *work)
{
    enum { TYPICAL_SHORT_BCAST = 256 };
    workload priced = *work;
    if (is_short_bcast(work->collective, work->bytes))
        priced.bytes = TYPICAL_SHORT_BCAST;
    return priced;
}

configuration configuration_complete(const policy *rules, configuration how, const workload *real)
{
    workload priced = as_priced(real), *work = &priced;
    if (!how.algorithm->hierarchy || work->ranks == 1 || configuration_refusal(&how, work))
        return how;
    best cheapest = how.method ? (best){0} : cheapest_method(rules, how, work);
    if (cheapest.configuration.algorithm || isnan(cheapest.seconds))
        return cheapest.configuration;
    if (how.method == METHOD_PORTS)
        return with_ports(rules, how, work);
    network_part part = how.algorithm->hierarchy->network(work, &how);
    return with_network(rules, work->resources.layout, how, &part);
}

static best cheapest_of(const policy *rules, const workload *work, bool is_hierarchical)
{
    best found = {0};
    for (const registration *entry = NULL; (entry = registry_next(work->collective, entry));) {
        configuration how = {.algorithm = entry->algorithm};
        if (is_hierarchical != (how.algorithm->hierarchy != NULL) ||
            configuration_refusal(&how, work))
            continue;
        if (is_hierarchical)
            return cheapest_method(rules, how, work);
        if (how.algorithm->has_own_order && work->order != ANY_ORDER)
            continue;
        int radices[MOST_RADICES],
            count = radices_for(how.algorithm, 0, work, widest_radix(rules, work->resources.layout),
                                radices);
        for (int i = 0; i < count; i++) {
            how.radix = radices[i];
            consider(&found, how, configuration_seconds(rules, &how, work));
        }
    }
    return found;
}

configuration configuration_cheapest(const policy *rules, const workload *real)
{
    workload work = as_priced(real);
    best flat = cheapest_of(rules, &work, false),
         levels = work.ranks > 1 ? cheapest_of(rules, &work, true) : (best){0};
    if (!levels.configuration.algorithm && !isnan(levels.seconds))
        return flat.configuration;
    /* Only two_level can add in PLACEMENT_ORDER, so a cheaper flat algorithm may not qualify. */
    bool flat_wins =
        flat.seconds <= levels.seconds && configuration_keeps_order(&flat.configuration, &work);
    return flat_wins ? flat.configuration : levels.configuration;
}
