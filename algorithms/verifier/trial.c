#include "algorithms/verifier/trial.h"

#include "algorithms/plan/collections.h"
#include "algorithms/verifier/edge_semantics.h"
#include "algorithms/verifier/random_graph.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t trial_random(uint64_t *seed, size_t limit)
{
    return hash_word(hash_word(0, ++*seed), 1) % limit;
}

static uint64_t node_of(const trial *wanted, int rank)
{
    int per_node = more(1, wanted->ranks_per_node),
        nodes = (wanted->ranks + per_node - 1) / per_node, node = 0;
    switch (wanted->placement) {
    case PLACED_ON_SPLIT_NODES:
    case PLACED_IN_BLOCKS:
    case PLACED_SHUFFLED:
        return (uint64_t)(rank / per_node);
    case PLACED_ROUND_ROBIN:
        return (uint64_t)(rank % nodes);
    case PLACED_UNEVENLY:
        for (int size = per_node; rank >= size;
             size = per_node + (++node % 3 == 1 ? -per_node / 2 : node % 3))
            rank -= size;
        return (uint64_t)node;
    default:
        return wanted->placement == PLACED_APART ? (uint64_t)rank : 0;
    }
}

/* Places a rank in one of a node's eight domains. The seed says whether ranks fill them in order or
 * at random, and whether a NUMA domain holds two caches or a cache spans four NUMA domains. */
static void place_in_domains(locality *place, const trial *wanted, int rank, uint64_t *seed)
{
    int per_node = more(1, wanted->ranks_per_node);
    int domain = wanted->seed & 2 ? (int)trial_random(seed, 8) : rank % per_node * 8 / per_node;
    place->package = domain / 4;
    place->numa = wanted->seed & 4 ? domain : domain / 2;
    place->cache = wanted->seed & 4 ? domain / 4 : domain;
}

static locality *place_ranks(arena *memory, const trial *wanted)
{
    locality *localities = arena_take(memory, (size_t)wanted->ranks, sizeof(locality));
    uint64_t seed = wanted->seed;
    for (int rank = 0; rank < wanted->ranks; rank++) {
        localities[rank] = (locality){.node = node_of(wanted, rank), .crowded = wanted->crowded};
        if (wanted->placement == PLACED_ON_A_SPLIT_NODE) {
            localities[rank].cache = rank % 4;
            localities[rank].package = rank % 4 / 2;
        }
        if (wanted->placement == PLACED_ON_SPLIT_NODES)
            place_in_domains(&localities[rank], wanted, rank, &seed);
        if (wanted->placement == PLACED_SHUFFLED) {
            locality *other = &localities[trial_random(&seed, (size_t)rank + 1)],
                     mine = localities[rank];
            localities[rank] = *other;
            *other = mine;
        }
    }
    return localities;
}

/* Returns a random length for a block, which is the same at both its ends. A quarter of the blocks
 * are empty. */
static size_t irregular_bytes(const trial *wanted, int sender, int receiver)
{
    bool symmetric = wanted->in_place && collective_is_alltoall(wanted->collective);
    uint64_t seed =
        hash_word(wanted->seed, (uint64_t)(symmetric ? fewer(sender, receiver) : sender) << 32 |
                                    (uint64_t)(symmetric ? more(sender, receiver) : receiver));
    return trial_random(&seed, 4) ? trial_random(&seed, 2 * wanted->count + 1) * wanted->element
                                  : 0;
}

/* If the collective takes displacements, every second trial lays its blocks out backwards, with
 * gaps, starting at a negative offset. */
static const extent *irregular_blocks(arena *memory, const trial *wanted, int rank, bool sends)
{
    extent *extents = arena_take(memory, (size_t)wanted->ranks, sizeof(extent));
    bool scattered = wanted->collective != REDUCE_SCATTER && wanted->seed % 2;
    ptrdiff_t offset = scattered ? -(ptrdiff_t)(wanted->count * wanted->element) : 0;
    for (int i = 0; i < wanted->ranks; i++) {
        int other = scattered ? wanted->ranks - 1 - i : i;
        size_t bytes = !collective_is_alltoall(wanted->collective)
                           ? irregular_bytes(wanted, other, 0)
                       : sends ? irregular_bytes(wanted, rank, other)
                               : irregular_bytes(wanted, other, rank);
        extents[other] = (extent){offset, bytes};
        offset += (ptrdiff_t)(bytes + (scattered ? wanted->element : 0));
    }
    return extents;
}

static shape shape_for(arena *memory, const trial *wanted, int rank)
{
    collective kind = wanted->collective;
    bool rooted = collective_has_root(kind), outsider = rooted && rank != wanted->root;
    shape call = {kind,
                  rooted ? wanted->root : 0,
                  wanted->in_place && !outsider && kind != BCAST && kind != BARRIER,
                  wanted->commutative || !collective_reduces(kind),
                  kind == BARRIER ? 0 : wanted->count * wanted->element,
                  collective_reduces(kind) ? wanted->element : 1,
                  .order = collective_reduces(kind) ? wanted->order : ANY_ORDER};
    if (!collective_is_irregular(kind))
        return call;
    call.bytes = collective_is_alltoall(kind) ? 0 : irregular_bytes(wanted, rank, 0);
    if (!outsider && collective_splits_input(kind) &&
        !(call.in_place && collective_is_alltoall(kind)))
        call.input_blocks = irregular_blocks(memory, wanted, rank, true);
    if (!outsider && collective_splits_output(kind))
        call.output_blocks = irregular_blocks(memory, wanted, rank, false);
    return call;
}

static size_t edge_bytes(const trial *wanted, graph *const *graphs, int rank, int way, int block)
{
    const neighbor_lists *own = &graphs[rank]->lists;
    int peer = own->peers[way][block];
    if (peer < 0)
        return 0;
    if (way == INCOMING) {
        block = matching_block(&graphs[peer]->lists, own, rank, block);
        rank = peer;
    }
    if (!collective_lists_edge_counts(wanted->collective, true))
        return wanted->count * wanted->element;
    /* Use lengths of several magnitudes, so that one call takes several routes. */
    trial shorter = *wanted;
    block = collective_sends_one_block(wanted->collective) ? 0 : block;
    shorter.in_place = false;
    shorter.count >>= 4 * (hash_word(wanted->seed + (uint64_t)rank, (uint64_t)block + 1) % 3);
    return irregular_bytes(&shorter, rank, block);
}

static shape shape_on_graph(arena *memory, const trial *wanted, graph *const *graphs, int rank)
{
    extent *sides[DIRECTIONS];
    for (int way = 0; way < DIRECTIONS; way++) {
        int degree = graphs[rank]->lists.degrees[way];
        sides[way] = arena_take(memory, (size_t)degree + 1, sizeof(extent));
        for (ptrdiff_t block = degree - 1, offset = 0; block >= 0; block--) {
            sides[way][block] = (extent){offset, edge_bytes(wanted, graphs, rank, way, (int)block)};
            if (way == INCOMING || !collective_sends_one_block(wanted->collective))
                offset += (ptrdiff_t)(sides[way][block].bytes + wanted->seed % 2);
        }
    }
    return (shape){wanted->collective,
                   .commutative = true,
                   .element = 1,
                   .input_blocks = sides[OUTGOING],
                   .output_blocks = sides[INCOMING],
                   .graph = graphs[rank]};
}

static size_t longest_of(const extent *blocks, int ranks)
{
    size_t longest = 0;
    for (int rank = 0; rank < ranks; rank++)
        longest = larger(longest, blocks[rank].bytes);
    return longest;
}

/* Returns false if the call has no bounds. */
static bool find_bounds(const trial *wanted, const trial_plans *ready, call_bounds *found)
{
    const shape *call = ready->shapes;
    const configuration *how = &wanted->configuration;
    if (collective_hides_sizes(call->collective)) {
        *found = (call_bounds){.limits = configuration_limits(how, &ready->work)};
        return !(wanted->in_place && collective_is_alltoall(call->collective));
    }
    if (call->collective != BCAST && call->collective != ALLGATHERV)
        return false;
    workload padded = ready->work;
    padded.bytes = power_of_two_from(
        call->collective == BCAST ? call->bytes : longest_of(call->output_blocks, wanted->ranks));
    *found = (call_bounds){.of_all = padded.bytes};
    return padded.bytes && configuration_takes_bounds(how, &padded) &&
           !configuration_refusal(how, &padded);
}

/* Reverses each sequence of reorderable collections, so that the proof fails if one relies on an
 * earlier one. */
static void reverse_collections(arena *memory, plan *steps)
{
    step *copy = arena_take(memory, steps->step_count + 1, sizeof *copy);
    memcpy(copy, steps->steps, steps->step_count * sizeof *copy);
    for (const section *part = steps->sections; part < steps->sections + steps->section_count;
         part++) {
        const step *end = copy + part->end;
        for (const step *first = copy + part->first; first < end; first++) {
            if (!first->can_be_overtaken)
                continue;
            const step *last = first;
            while (last->can_be_overtaken)
                last = collection_end(last, end);
            const step *row_end = collection_end(last, end);
            step *place = steps->steps + (row_end - copy);
            for (const step *after; first < row_end; first = after) {
                after = collection_end(first, end);
                place -= after - first;
                memcpy(place, first, (size_t)(after - first) * sizeof *place);
            }
            first--;
        }
    }
}

trial_plans trial_plans_of(const trial *wanted)
{
    trial_plans ready = {0};
    if (!(ready.layout = layout_create(place_ranks(&ready.memory, wanted), NULL, wanted->ranks)))
        abort();
    ready.resources =
        (resources){ready.layout, wanted->slot_limit, wanted->single_copy, wanted->sharing};
    ready.shapes = arena_take(&ready.memory, (size_t)wanted->ranks, sizeof(shape));
    if (collective_runs_on_graph(wanted->collective))
        ready.graphs = random_graphs(&ready.memory, ready.layout, wanted->seed,
                                     wanted->configuration.algorithm->needs_crossings);
    for (int rank = 0; rank < wanted->ranks; rank++)
        ready.shapes[rank] = ready.graphs
                                 ? shape_on_graph(&ready.memory, wanted, ready.graphs, rank)
                                 : shape_for(&ready.memory, wanted, rank);
    for (int rank = 0; rank < wanted->ranks; rank++)
        ready.shapes[rank].is_shared =
            wanted->sharing == MOST_BUFFERS_SHARED || hash_word(wanted->seed, (uint64_t)rank) >> 63;
    ready.work = workload_of(ready.shapes, ready.resources);
    if (configuration_refusal(&wanted->configuration, &ready.work))
        return ready;
    ready.plans = arena_take(&ready.memory, (size_t)wanted->ranks, sizeof(plan *));
    call_bounds bounds = {0};
    ready.is_numbered = ready.graphs || (wanted->bounded && find_bounds(wanted, &ready, &bounds));
    int most = wanted->ranks;
    for (int rank = 0; ready.graphs && rank < wanted->ranks; rank++)
        for (int way = 0; way < DIRECTIONS; way++)
            most = more(most, ready.graphs[rank]->lists.degrees[way]);
    extent *room = arena_take(&ready.memory, 2 * (size_t)most, sizeof *room);
    for (int rank = 0; rank < wanted->ranks; rank++) {
        shape call = ready.shapes[rank];
        if (ready.is_numbered)
            call = shape_with_numbered_blocks(&call, &bounds, wanted->ranks, rank, room);
        if (!(ready.plans[rank] = plan_build(&call, ready.resources, &wanted->configuration, rank)))
            abort();
        if (wanted->backwards)
            reverse_collections(&ready.memory, ready.plans[rank]);
    }
    /* A configuration that has its own order of sums is not checked against the promised one. */
    for (int rank = 0;
         rank < wanted->ranks && !configuration_keeps_order(&wanted->configuration, &ready.work);
         rank++)
        ready.shapes[rank].order = ANY_ORDER;
    return ready;
}

void trial_plans_free(trial_plans *ready)
{
    for (int rank = 0; ready->plans && rank < ready->layout->size; rank++)
        free(ready->plans[rank]);
    for (int rank = 0; ready->graphs && rank < ready->layout->size; rank++)
        graph_release(ready->graphs[rank]);
    layout_release(ready->layout);
    arena_free(&ready->memory);
}

void trial_describe(const trial *wanted, char *text, size_t room)
{
    static const char *const placements[PLACEMENTS] = {"on one node",
                                                       "on one node of four caches",
                                                       "on nodes of eight domains",
                                                       "in blocks",
                                                       "round-robin",
                                                       "shuffled",
                                                       "unevenly",
                                                       "one a node"};
    const configuration *how = &wanted->configuration;
    snprintf(text, room,
             "%s by %s (method %s, network %s, radix %d, segment %zu) on %d ranks %s (about %d a "
             "node), root %d, %zu elements of %zu bytes%s%s%s%s%s%s%s%s, slots of %zu, seed %ju",
             collective_names[wanted->collective], how->algorithm->name, method_names[how->method],
             how->network ? how->network->name : "none", how->radix, how->segment, wanted->ranks,
             placements[wanted->placement], wanted->ranks_per_node, wanted->root, wanted->count,
             wanted->element, wanted->in_place ? ", in place" : "",
             wanted->commutative ? "" : ", not commutative",
             (const char *[]){"", ", in the placement's order", ", in rank order"}[wanted->order],
             wanted->crowded ? ", crowded" : "", wanted->single_copy ? ", with single copies" : "",
             (const char *[]){"", ", some buffers shared", ", all buffers shared"}[wanted->sharing],
             wanted->bounded ? ", for bounds" : "",
             wanted->backwards ? ", collecting backwards" : "", wanted->slot_limit,
             (uintmax_t)wanted->seed);
}
