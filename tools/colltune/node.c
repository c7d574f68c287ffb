/* Measures the cost model's figures for a node, from calls among a few ranks of the job's fullest
 * node. */
#include "algorithms/registry.h"
#include "tools/colltune/colltune.h"
#include "tuning/node_price.h"

#include <math.h>

/* Long enough to dwarf a hand-over, and short enough to stay in the caches. */
#define CACHED_BYTES (256 * KIB)
#define LINK_BLOCK (32 * KIB)
#define MOST_MEMORY_BYTES (32 * MIB)
enum { MOST_TIMINGS = 2 * DISTANCES + 6, RANKS_TO_FILL_A_LINK = 16 };

typedef struct survey {
    const communicator *world;
    const layout *team;
    const int *ranks; /* the node's ranks */
    int count;
    double seconds; /* for each timing */
    node_figures fit;
} survey;

static distance from_first(const survey *node, int index)
{
    return locality_distance(layout_locality(node->team, node->ranks[0]),
                             layout_locality(node->team, node->ranks[index]));
}

/* The first other rank at this distance from the node's first, or NOBODY. */
static int peer_at(const survey *node, distance apart)
{
    for (int i = 1; i < node->count; i++)
        if (from_first(node, i) == apart)
            return i;
    return NOBODY;
}

/* This rank's index on the node, or NOBODY if it runs elsewhere. */
static int own_index(const survey *node)
{
    int index = node->team->local_index[node->world->rank];
    return index < node->count && node->ranks[index] == node->world->rank ? index : NOBODY;
}

/* Times a call among the ranks that join, and returns the time on all ranks of the job. It is 0 if
 * those ranks cannot run the configuration. */
static double time_among(const survey *node, bool joins, collective kind, size_t bytes,
                         configuration how)
{
    communicator members = backend_split(node->world, joins);
    double seconds = 0;
    if (members.team) {
        workload work = exercise_workload(&(exercise){&members, kind, bytes, bytes});
        if (!configuration_refusal(&how, &work))
            seconds = time_call(&members, kind, bytes, how, node->seconds);
    }
    backend_free(&members);
    return communicator_most(node->world, seconds);
}

static double time_pair(const survey *node, int peer, collective kind, size_t bytes,
                        configuration how)
{
    return time_among(node, own_index(node) == 0 || own_index(node) == peer, kind, bytes, how);
}

/* Subtracts a known part from a time. At least a tenth is left, so that noise cannot make it
 * vanish. */
static double beyond(double seconds, double known)
{
    return fmax(seconds - known, seconds / 10);
}

static const configuration flat_barrier = {&barrier_two_level, .method = METHOD_FLAT};

/* In a long bcast the two copies overlap, so it takes as long as the one between the caches. */
static void fit_distance(survey *node, distance apart, int peer)
{
    double latency = time_pair(node, peer, BARRIER, 0, flat_barrier),
           copy = time_pair(node, peer, BCAST, CACHED_BYTES,
                            (configuration){&bcast_two_level, .method = METHOD_LEADER});
    node->fit.of[FIGURE_LATENCY + apart] = latency;
    node->fit.of[FIGURE_BANDWIDTH + apart] = copy > 0 ? CACHED_BYTES / beyond(copy, latency) : 0;
}

static void fit_transports(survey *node, int peer, double latency)
{
    double *fit = node->fit.of;
    fit[FIGURE_MESSAGE] = beyond(
        time_pair(node, peer, BARRIER, 0, (configuration){&barrier_recursive_doubling}), latency);
    /* Each of the two ranks copies half of a bcast, between one hand-over before and one after. */
    configuration single = {&bcast_two_level, .method = METHOD_DIRECT, .segment = CACHE_LINE};
    double start = time_pair(node, peer, BCAST, KIB, single),
           whole = time_pair(node, peer, BCAST, 4 * CACHED_BYTES, single);
    if (start > 0) {
        fit[FIGURE_SINGLE_COPY_LATENCY] = beyond(start, 2 * latency);
        fit[FIGURE_SINGLE_COPY_BANDWIDTH] = 2 * CACHED_BYTES / beyond(whole, start);
    }
}

/* Measures a link's bandwidth by an alltoall between the first ranks on either side of it. Returns
 * 0 if there are too few, as they would measure their own speed and not the link's. */
static double fit_link(const survey *node, distance inside, int peer)
{
    int sides[2] = {0}, firsts[2] = {0, peer};
    bool joins = false;
    for (int i = 0; peer != NOBODY && i < node->count; i++) {
        for (int side = 0; side < 2; side++) {
            if (sides[side] < RANKS_TO_FILL_A_LINK * (inside == SAME_CACHE ? 1 : 2) &&
                locality_distance(layout_locality(node->team, node->ranks[firsts[side]]),
                                  layout_locality(node->team, node->ranks[i])) <= inside) {
                sides[side]++;
                joins |= i == own_index(node);
            }
        }
    }
    if (fewer(sides[0], sides[1]) < RANKS_TO_FILL_A_LINK / (inside == SAME_CACHE ? 2 : 1))
        return 0;
    size_t block = LINK_BLOCK * RANKS_TO_FILL_A_LINK / (size_t)(sides[0] + sides[1]);
    double seconds = time_among(node, joins, ALLTOALL, block,
                                (configuration){&alltoall_two_level, .method = METHOD_SLICES});
    return seconds > 0 ? (double)block * sides[0] * sides[1] / seconds : 0;
}

/* In a relayed allreduce that outgrows the caches, each rank reads one vector from memory and
 * writes another. */
static double fit_memory(const survey *node)
{
    const node_shape *shape = &node->team->fullest;
    size_t bytes = round_up(4 * shape->cache_bytes / (size_t)node->count, MIB);
    if (node->count < RANKS_TO_FILL_A_LINK * shape->parts[SAME_PACKAGE] || !bytes ||
        bytes > MOST_MEMORY_BYTES)
        return 0;
    double seconds = time_among(node, own_index(node) != NOBODY, ALLREDUCE, bytes,
                                (configuration){&allreduce_two_level, .method = METHOD_RELAY});
    return seconds > 0 ? 2.0 * (double)bytes * node->count / shape->parts[SAME_PACKAGE] / seconds
                       : 0;
}

/* Measures how long a crowded core takes to switch to its next rank. The model prices one
 * subgroup's flat barrier as one such switch for each rank of a core. */
static double fit_turn(const survey *node)
{
    enum { ONE_SUBGROUP = 32 };
    int ranks = fewer(node->count, ONE_SUBGROUP), own = own_index(node);
    return time_among(node, own != NOBODY && own < ranks, BARRIER, 0, flat_barrier) *
           cores_for(node->team, ranks) / ranks;
}

node_figures fit_node(const communicator *world, double seconds)
{
    const layout *team = team_layout(world->team);
    survey node = {world, team, part_members(&team->nodes, team->fullest.node), team->nodes.largest,
                   seconds / MOST_TIMINGS};
    /* On a crowded node, every other timing would only measure the scheduler. */
    if (team->crowded) {
        node.fit.of[FIGURE_TURN] = fit_turn(&node);
        return node.fit;
    }
    int nearest = NOBODY, in_next_cache = NOBODY;
    for (int apart = SAME_NODE; apart >= SAME_CACHE; apart--) {
        int peer = peer_at(&node, (distance)apart);
        if (peer == NOBODY)
            continue;
        fit_distance(&node, (distance)apart, nearest = peer);
        in_next_cache = apart == SAME_NUMA || apart == SAME_PACKAGE ? peer : in_next_cache;
    }
    double latency = node.fit.of[FIGURE_LATENCY + from_first(&node, nearest)];
    if (latency > 0)
        fit_transports(&node, nearest, latency);
    node.fit.of[FIGURE_CACHE_LINK] = fit_link(&node, SAME_CACHE, in_next_cache);
    node.fit.of[FIGURE_PACKAGE_LINK] = fit_link(&node, SAME_PACKAGE, peer_at(&node, SAME_NODE));
    node.fit.of[FIGURE_MEMORY] = fit_memory(&node);
    return node.fit;
}
