#include "topology/layout.h"

#include <stdlib.h>

/* Carves a partition's three arrays out of *memory, and advances that pointer. */
static partition partition_in(int **memory, int size)
{
    partition parts = {.starts = *memory,
                       .members = *memory + size + 1,
                       .part_of = *memory + 2 * (size_t)size + 1};
    *memory = parts.part_of + size;
    return parts;
}

/* Completes a partition from its count and part_of; `places` gets each rank's place in its part. */
static void list_members(partition *parts, int size, int *places)
{
    for (int rank = 0; rank < size; rank++)
        places[rank] = parts->starts[parts->part_of[rank] + 1]++;
    parts->smallest = size;
    for (int part = 0; part < parts->count; part++) {
        parts->smallest = fewer(parts->smallest, parts->starts[part + 1]);
        parts->largest = more(parts->largest, parts->starts[part + 1]);
        parts->starts[part + 1] += parts->starts[part];
    }
    for (int rank = 0; rank < size; rank++)
        parts->members[parts->starts[parts->part_of[rank]] + places[rank]] = rank;
}

static bool find_nodes(layout *team)
{
    size_t room = 2 * (size_t)team->size;
    int *first_ranks =
        calloc(room, sizeof *first_ranks); /* a hash table of each node's lowest rank + 1 */
    if (!first_ranks)
        return false;
    for (int rank = 0; rank < team->size; rank++) {
        uint64_t node = layout_locality(team, rank)->node;
        size_t at = hash_word(0, node) % room;
        while (first_ranks[at] && layout_locality(team, first_ranks[at] - 1)->node != node)
            at = (at + 1) % room;
        if (!first_ranks[at]) {
            first_ranks[at] = rank + 1;
            team->nodes.part_of[rank] = team->nodes.count++;
        }
        team->nodes.part_of[rank] = team->nodes.part_of[first_ranks[at] - 1];
    }
    free(first_ranks);
    return true;
}

static void find_runs(layout *team)
{
    for (int rank = 0; rank < team->size; rank++) {
        team->runs.count += rank == 0 || team->nodes.part_of[rank] != team->nodes.part_of[rank - 1];
        team->runs.part_of[rank] = team->runs.count - 1;
    }
}

static void sum_up_localities(layout *team)
{
    team->core_cache_bytes = SIZE_MAX;
    for (int rank = 0; rank < team->size; rank++) {
        int node = team->nodes.part_of[rank];
        const locality *mine = layout_locality(team, rank);
        const locality *first = layout_locality(team, part_members(&team->nodes, node)[0]);
        team->crowded |= mine->crowded;
        team->split_nodes |=
            part_size(&team->nodes, node) > 2 && locality_distance(mine, first) != SAME_CACHE;
        team->core_cache_bytes = smaller(team->core_cache_bytes, mine->core_cache_bytes);
    }
}

/* Whether a part of `own` ranks, which follows `before` ranks, keeps the parts aligned. The first
 * part has `size` ranks. */
static bool part_is_aligned(int before, int own, int size)
{
    return before == 0 || ((size & (size - 1)) == 0 && before % size == 0 && own <= size);
}

static bool caches_are_aligned(const layout *team, int node)
{
    const int *ranks = part_members(&team->nodes, node);
    int count = part_size(&team->nodes, node), size = 0;
    for (int first = 0, end = 1; end <= count; end++) {
        const locality *last = layout_locality(team, ranks[end - 1]),
                       *next = end < count ? layout_locality(team, ranks[end]) : NULL;
        if (next && locality_distance(last, next) == SAME_CACHE)
            continue;
        size = first ? size : end;
        if (!part_is_aligned(first, end - first, size) ||
            (next && locality_compare(last, next) > 0))
            return false;
        first = end;
    }
    return true;
}

static void find_alignment(layout *team)
{
    const partition *nodes = &team->nodes;
    bool aligned = nodes->count == team->runs.count, caches = true;
    for (int node = 0; aligned && node < nodes->count; node++) {
        aligned = part_is_aligned(nodes->starts[node], part_size(nodes, node), part_size(nodes, 0));
        caches &= !team->split_nodes || caches_are_aligned(team, node);
    }
    team->has_aligned_nodes = aligned;
    team->has_aligned_caches = aligned && caches;
}

static int cores_of(const layout *team, const int *ranks, int count)
{
    int cores = 0;
    for (int word = 0; word < LOCALITY_CPU_WORDS; word++) {
        uint64_t cpus = 0;
        for (int i = 0; i < count; i++)
            cpus |= layout_locality(team, ranks[i])->cpus[word];
        cores += __builtin_popcountll(cpus);
    }
    const locality *first = layout_locality(team, ranks[0]);
    bool one_quota = first->cpu_quota > 0 &&
                     first->quota_group == layout_locality(team, ranks[count - 1])->quota_group;
    return one_quota ? fewer(cores, more(1, (int)first->cpu_quota)) : cores;
}

static node_shape shape_of_node(const layout *team, int node)
{
    const int *ranks = part_members(&team->nodes, node);
    int count = part_size(&team->nodes, node);
    node_shape shape = {node, .cores = cores_of(team, ranks, count)};
    for (int i = 0; i < count; i++) {
        const locality *mine = layout_locality(team, ranks[i]);
        distance nearest = DISTANCES;
        bool new_cache = true; /* sub-NUMA clusters are several parts, but have one cache */
        for (int j = i - 1; j >= 0 && nearest != SAME_CACHE; j--) {
            const locality *earlier = layout_locality(team, ranks[j]);
            distance apart = locality_distance(mine, earlier);
            nearest = apart < nearest ? apart : nearest;
            new_cache &= mine->cache != earlier->cache;
        }
        for (distance within = SAME_CACHE; within < nearest; within++)
            shape.parts[within]++;
        shape.caches += new_cache;
        shape.cache_bytes += new_cache ? mine->last_cache_bytes : 0;
    }
    return shape;
}

layout *layout_create(const locality *localities, const int *job_ranks, int size)
{
    layout *team = calloc(1, sizeof *team + (8 * (size_t)size + 2) * sizeof(int));
    if (!team)
        return NULL;
    int *memory = (int *)(team + 1);
    team->size = size;
    team->localities = localities;
    team->users = 1;
    team->nodes = partition_in(&memory, size);
    team->runs = partition_in(&memory, size);
    team->job_ranks = memory;
    team->local_index = memory + size;
    for (int rank = 0; rank < size; rank++)
        team->job_ranks[rank] = job_ranks ? job_ranks[rank] : rank;
    if (!find_nodes(team)) {
        free(team);
        return NULL;
    }
    find_runs(team);
    list_members(&team->runs, size, team->local_index);
    list_members(&team->nodes, size, team->local_index);
    sum_up_localities(team);
    find_alignment(team);
    int fullest = 0;
    while (part_size(&team->nodes, fullest) < team->nodes.largest)
        fullest++;
    team->fullest = shape_of_node(team, fullest);
    return team;
}

layout *layout_share(layout *shared)
{
    shared->users++;
    return shared;
}

void layout_release(layout *shared)
{
    if (shared && --shared->users == 0)
        free(shared);
}

void layout_mark_crowded(layout *world, locality *localities)
{
    for (int node = 0; node < world->nodes.count; node++) {
        const int *ranks = part_members(&world->nodes, node);
        int count = part_size(&world->nodes, node);
        bool crowded = localities_are_crowded(localities, ranks, count);
        for (int i = 0; i < count; i++)
            localities[ranks[i]].crowded = crowded;
        world->crowded |= crowded;
    }
}
