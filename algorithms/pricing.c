#include "algorithms/pricing.h"

/* Of a latency within a cache: how long a line is busy with each of its readers. */
#define READER_SHARE 0.02
/* What the executor takes to begin a step. */
#define STEP_SECONDS 5e-9
/* Of a single copy's time: the kernel pins pages under a lock of the process that owns them. */
#define LOCKED_SHARE 0.1

/* Without fmin's care for NaN, which makes it a call. */
static double least(double a, double b)
{
    return a < b ? a : b;
}

static double most(double a, double b)
{
    return a > b ? a : b;
}

static double user_bytes_on_node(const workload *work, int ranks)
{
    collective kind = work->collective;
    double own = (double)work->bytes, all = own * work->ranks;
    if (collective_has_root(kind))
        return own * ranks + (collective_has_blocks(kind) ? all : 0);
    return ranks * ((collective_splits_input(kind) ? all : own) +
                    (collective_splits_output(kind) ? all : own));
}

double pricing_cores(const layout *team, int ranks)
{
    /* Ranks outside the team may be what crowds its cores, so some core has two at least. */
    return team->crowded ? least(team->fullest.cores ? team->fullest.cores : ranks, ranks / 2.0)
                         : ranks;
}

pricing pricing_open(const workload *work, int ranks, const node_figures *figures)
{
    const layout *team = work->resources.layout;
    pricing sum = {
        .figure = figures->of, .team = team, .ranks = ranks, .cores = pricing_cores(team, ranks)};
    for (distance within = SAME_CACHE; within < DISTANCES; within++) {
        sum.parts[within] = fewer(team->fullest.parts[within], ranks);
        sum.farthest += sum.parts[within] > 1;
    }
    pricing_use_memory(&sum, user_bytes_on_node(work, ranks));
    return sum;
}

void pricing_use_memory(pricing *sum, double bytes)
{
    double room =
        (double)sum->team->fullest.cache_bytes + sum->cores * (double)sum->team->core_cache_bytes;
    sum->used += bytes;
    sum->misses = room > 0 && sum->used > room ? 1 - room / sum->used : 0;
}

void pricing_hand_on(pricing *sum)
{
    sum->longest_stage = most(sum->longest_stage, sum->stage);
    sum->stage = 0;
}

node_price pricing_close(const pricing *sum, double passes)
{
    node_price whole = sum->pass;
    /* Crowded ranks run when the scheduler lets them, which is no pipeline. */
    double first = price_total(&whole),
           further = sum->team->crowded ? first : most(sum->longest_stage, sum->stage);
    for (int part = 0; passes > 1 && first > 0 && part < PRICE_PARTS; part++)
        whole.of[part] *= 1 + (passes - 1) * further / first;
    return whole;
}

peer_mix peers_at(const pricing *sum, distance apart)
{
    double latency = sum->figure[FIGURE_LATENCY + apart];
    return (peer_mix){latency, 1 / sum->figure[FIGURE_BANDWIDTH + apart], latency,
                      apart > SAME_CACHE, apart == SAME_NODE};
}

peer_mix peers_beyond(const pricing *sum, const double beyond[SAME_NODE])
{
    peer_mix mix = {.farthest = sum->figure[FIGURE_LATENCY + sum->farthest],
                    .outside_cache = beyond[SAME_CACHE],
                    .outside_package = beyond[SAME_PACKAGE]};
    for (distance apart = SAME_CACHE; apart <= sum->farthest; apart++) {
        double share =
            (apart > SAME_CACHE ? beyond[apart - 1] : 1) - (apart < SAME_NODE ? beyond[apart] : 0);
        mix.latency += share * sum->figure[FIGURE_LATENCY + apart];
        mix.seconds_a_byte += share / sum->figure[FIGURE_BANDWIDTH + apart];
    }
    return mix;
}

static peer_mix peers_among(const pricing *sum, double spread_evenly)
{
    double beyond[SAME_NODE] = {0};
    for (distance within = SAME_CACHE; within < sum->farthest; within++)
        beyond[within] = (spread_evenly - spread_evenly / sum->parts[within]) / (spread_evenly - 1);
    return peers_beyond(sum, beyond);
}

peer_mix peers_in_other_caches(const pricing *sum)
{
    return peers_among(sum, sum->parts[SAME_CACHE]);
}

peer_mix peers_anywhere(const pricing *sum)
{
    return peers_among(sum, sum->ranks);
}

void price_phase(pricing *sum, double ranks, double waits, node_price each, double shared)
{
    double own = price_total(&each), on_cores = own * most(1, ranks / sum->cores);
    each.of[PRICE_CROWDING] = on_cores - own;
    each.of[PRICE_LINKS] = most(0, shared - on_cores);
    /* Before a rank sees a signal, the others on its core have their turns. */
    if (sum->team->crowded)
        each.of[PRICE_CROWDING] += waits * sum->figure[FIGURE_TURN] * sum->ranks / sum->cores;
    for (int part = 0; part < PRICE_PARTS; part++)
        sum->pass.of[part] += each.of[part];
    sum->stage += price_total(&each);
}

double pricing_shared_seconds(const pricing *sum, double bytes, peer_mix peers, double ends,
                              double user_bytes)
{
    double missed = user_bytes * sum->misses, packages = sum->parts[SAME_PACKAGE];
    double caches = bytes * peers.outside_cache / least(ends, sum->parts[SAME_CACHE]) +
                    missed / sum->parts[SAME_CACHE],
           between = bytes * peers.outside_package / least(ends, packages);
    /* Only a chiplet's cache has a link of its own. A package with one cache is a mesh. */
    if (sum->team->fullest.caches <= sum->team->fullest.parts[SAME_PACKAGE])
        caches = 0;
    return most(
        most(caches / sum->figure[FIGURE_CACHE_LINK], between / sum->figure[FIGURE_PACKAGE_LINK]),
        missed / packages / sum->figure[FIGURE_MEMORY]);
}

/* Beyond a copy, it reads one more operand, which is in the core's own cache. */
double pricing_reduce_seconds(const pricing *sum, double bytes)
{
    return bytes / 4 / sum->figure[FIGURE_BANDWIDTH + SAME_CACHE];
}

void price_copying(pricing *sum, double ranks, double bytes)
{
    node_price each = {{[PRICE_COPIES] = bytes / sum->figure[FIGURE_BANDWIDTH + SAME_CACHE]}};
    price_phase(sum, ranks, 0, each,
                pricing_shared_seconds(sum, 0, (peer_mix){0}, ranks, ranks * bytes));
}

void price_reading(pricing *sum, reading phase)
{
    if (phase.count <= 0 || phase.readers <= 0)
        return;
    double bytes = phase.count * phase.bytes, all = phase.readers * bytes;
    double looks = phase.count *
                       (phase.bytes > NOTE_BYTES || (phase.in_slot && phase.bytes > 0) ? 2 : 1) -
                   1,
           readers_of_each = phase.readers * phase.count / phase.sources;
    node_price each = {
        {[PRICE_HANDOVERS] =
             phase.from.farthest + looks * (LOOK_SHARE * phase.from.latency + STEP_SECONDS) +
             (readers_of_each - 1) * READER_SHARE * sum->figure[FIGURE_LATENCY + SAME_CACHE]}};
    double fetchers =
        phase.same_data ? least(phase.readers, sum->parts[SAME_CACHE]) : phase.readers;
    double shared = pricing_shared_seconds(sum, fetchers * bytes, phase.from,
                                           least(phase.readers, phase.sources),
                                           phase.user_data ? all * (1 + phase.single_copy) : 0);
    if (phase.single_copy) {
        double kernel = 1 / sum->figure[FIGURE_SINGLE_COPY_BANDWIDTH];
        each.of[PRICE_SINGLE_COPIES] = phase.count * sum->figure[FIGURE_SINGLE_COPY_LATENCY] +
                                       bytes * most(kernel, phase.from.seconds_a_byte);
        shared = most(shared, LOCKED_SHARE * kernel * all / phase.sources);
    } else {
        each.of[PRICE_COPIES] = bytes * phase.from.seconds_a_byte +
                                (phase.reduces ? pricing_reduce_seconds(sum, bytes) : 0);
    }
    price_phase(sum, phase.readers, 1, each, shared);
}
