#include "memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* These figures are estimates. A core runs ahead of a miss, and so hides half its latency. It
 * begins to answer other caches' steps one at a time. */
#define EXPOSED_LATENCY 0.5
#define ANSWER_SECONDS 8e-9

static distance apart(const memory_system *memory, int rank, int other)
{
    return locality_distance(memory->cores[rank].place, memory->cores[other].place);
}

static double share_beyond(double bytes, double room)
{
    return bytes > room ? 1 - room / bytes : 0;
}

void memory_open(memory_system *memory, const hardware *figures, const layout *team,
                 const size_t *footprints)
{
    *memory = (memory_system){.hardware = figures,
                              .domains_per_package = team->fullest.parts[SAME_NUMA] /
                                                     team->fullest.parts[SAME_PACKAGE]};
    double spilled[MOST_CACHES] = {0}, own_room = (double)team->core_cache_bytes;
    for (int rank = 0, caches = 0; rank < team->size; rank++) {
        core *mine = &memory->cores[rank];
        mine->place = layout_locality(team, rank);
        int first = 0;
        while (apart(memory, rank, first) != SAME_CACHE)
            first++;
        mine->cache = first == rank ? caches++ : memory->cores[first].cache;
        mine->spills = share_beyond((double)footprints[rank], own_room);
        spilled[mine->cache] += mine->spills * (double)footprints[rank];
    }
    double room = (double)team->fullest.cache_bytes / team->fullest.parts[SAME_CACHE];
    for (core *each = memory->cores; each < memory->cores + team->size; each++)
        each->misses = each->spills * share_beyond(spilled[each->cache], room);
}

double memory_latency(const memory_system *memory, int rank, int other)
{
    return memory->hardware->latency[apart(memory, rank, other)];
}

static void queue_for(double *busy_until, touch *step, double seconds)
{
    *busy_until = fmax(*busy_until, step->start) + seconds;
    step->queued = fmax(step->queued, *busy_until);
}

static void come_in(memory_system *memory, touch *step, distance from, double bytes)
{
    const core *mine = &memory->cores[step->rank];
    queue_for(&memory->into_cache[mine->cache], step, bytes / memory->hardware->cache_link);
    if (from == SAME_NODE)
        queue_for(&memory->into_package[mine->place->package], step,
                  bytes / memory->hardware->package_link);
}

static void from_cache(memory_system *memory, touch *step, int holder, double bytes)
{
    distance from = apart(memory, step->rank, holder);
    step->busy += bytes / memory->hardware->rate[from];
    if (from == SAME_CACHE)
        return;
    core *theirs = &memory->cores[holder];
    if (!step->has_asked)
        queue_for(&theirs->served, step, ANSWER_SECONDS);
    step->has_asked = true;
    queue_for(&memory->out_of_cache[theirs->cache], step, bytes / memory->hardware->cache_link);
    come_in(memory, step, from, bytes);
}

static void from_memory(memory_system *memory, touch *step, int owner, double bytes)
{
    const hardware *figures = memory->hardware;
    distance from = apart(memory, step->rank, owner);
    step->busy += bytes / (from > SAME_NUMA ? fmin(figures->memory_rate, figures->rate[from])
                                            : figures->memory_rate);
    queue_for(&memory->controllers[memory->cores[owner].place->numa], step,
              bytes * memory->domains_per_package / figures->package_memory);
    come_in(memory, step, from, bytes);
}

void touch_hot(const memory_system *memory, touch *step, size_t bytes)
{
    step->busy += (double)bytes / memory->hardware->own_rate;
}

void touch_private(memory_system *memory, touch *step, int owner, size_t bytes)
{
    const core *theirs = &memory->cores[owner];
    double all = (double)bytes, near = owner == step->rank ? 1 - theirs->spills : 0;
    step->busy += all * near / memory->hardware->own_rate;
    from_cache(memory, step, owner, all * (1 - near - theirs->misses));
    if (theirs->misses > 0)
        from_memory(memory, step, owner, all * theirs->misses);
}

void touch_cached(memory_system *memory, touch *step, int holder, size_t bytes)
{
    from_cache(memory, step, holder, (double)round_up(bytes, CACHE_LINE));
}

static void leave_only_in(const memory_system *memory, stretch *lines, int rank)
{
    lines->writer = rank;
    lines->holders = (rank_set){0};
    for (int cache = 0; cache < MOST_CACHES; cache++)
        lines->arrival[cache] = cache == memory->cores[rank].cache ? 0 : INFINITY;
}

static void make_room(shared_buffer *buffer)
{
    if (buffer->count < buffer->room)
        return;
    buffer->room = larger(2 * buffer->room, 1);
    stretch *grown = realloc(buffer->stretches, buffer->room * sizeof(stretch));
    if (!grown)
        abort();
    buffer->stretches = grown;
}

void buffer_reset(const memory_system *memory, shared_buffer *buffer, int owner)
{
    buffer->count = 0;
    make_room(buffer);
    buffer->stretches[buffer->count++] = (stretch){0, SIZE_MAX};
    leave_only_in(memory, buffer->stretches, owner);
}

void buffer_free(shared_buffer *buffer)
{
    free(buffer->stretches);
}

/* Makes a stretch begin at the offset, and returns its index. */
static size_t cut_at(shared_buffer *buffer, size_t offset)
{
    size_t low = 0, high = buffer->count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (buffer->stretches[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    if (buffer->stretches[low].start == offset)
        return low;
    make_room(buffer);
    stretch *cut = &buffer->stretches[low];
    memmove(cut + 1, cut, (buffer->count++ - low) * sizeof *cut);
    cut[0].end = cut[1].start = offset;
    return low + 1;
}

/* Returns the latency of the first line. */
static double fetch(memory_system *memory, touch *step, stretch *lines, bool is_private)
{
    size_t bytes = lines->end - lines->start;
    float *arrival = &lines->arrival[memory->cores[step->rank].cache];
    if (rank_set_has(&lines->holders, step->rank)) {
        touch_hot(memory, step, bytes);
        return 0;
    }
    rank_set_add(&lines->holders, step->rank);
    if (isfinite(*arrival) && (*arrival > 0 || !is_private)) {
        step->queued = fmax(step->queued, *arrival);
        touch_cached(memory, step, step->rank, bytes);
        return memory->hardware->latency[SAME_CACHE];
    }
    if (is_private)
        touch_private(memory, step, lines->writer, bytes);
    else
        touch_cached(memory, step, lines->writer, bytes);
    double latency = memory_latency(memory, step->rank, lines->writer);
    *arrival = (float)(touch_end(step) + EXPOSED_LATENCY * latency);
    return latency;
}

void touch_shared(memory_system *memory, touch *step, shared_buffer *buffer, size_t offset,
                  size_t bytes, bool writes, bool is_private)
{
    size_t first = cut_at(buffer, round_down(offset, CACHE_LINE)),
           end = cut_at(buffer, round_up(offset + bytes, CACHE_LINE));
    double latency = 0;
    for (stretch *lines = buffer->stretches + first; lines < buffer->stretches + end; lines++) {
        latency = fmax(latency, fetch(memory, step, lines, is_private));
        if (writes) {
            leave_only_in(memory, lines, step->rank);
            rank_set_add(&lines->holders, step->rank);
        }
    }
    /* A core does not wait for its stores. */
    step->busy += writes ? 0 : EXPOSED_LATENCY * latency;
}

double touch_end(const touch *step)
{
    return fmax(step->start + step->busy, step->queued);
}
