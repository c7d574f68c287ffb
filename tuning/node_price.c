#include "tuning/node_price.h"

#include "algorithms/build.h"
#include "algorithms/registry.h"

#include <math.h>
#include <stdlib.h>

/* The share of a latency that it costs to read a line that is already written: a signal that has
 * been set, or the first line of the data behind it. A full latency moves the line twice, to the
 * writer and back. Here it moves once, and out-of-order execution hides half of that. */
#define LOOK_SHARE 0.25
/* Data in the core's own cache costs this share of data from another core's. */
#define OWN_CACHE_SHARE 0.25
/* The slowdown for a slot that takes over a quarter of the core's cache, and so is evicted before
 * it is read or reused. */
#define EVICTED_SHARE 1.5
/* The kernel pins pages under a lock of the process that owns them, for this share of a single
 * copy. */
#define LOCKED_SHARE 0.5

/* What one rank does in a call. */
typedef struct role {
    node_price work;
    /* The rank's seconds before its first wait, from its last wait on, and after its last
     * signal. */
    double before_waiting, after_waiting, after_signalling;
    double waits;
    double bytes_beyond[SAME_NODE]; /* bytes read from outside its cache, NUMA domain and package */
    double user_bytes;
} role;

typedef struct pricer {
    const layout *team;
    const double *figure;
    int rank;
    bool buffers_are_shared;
    double passes, slot_share; /* of the section being priced */
    role sum;
} pricer;

double cores_for(const layout *team, int ranks)
{
    /* A crowded core is taken to have at least two ranks, since ranks outside the team may be what
     * crowds it. */
    return team->crowded ? fmin(team->fullest.cores ? team->fullest.cores : ranks, ranks / 2.0)
                         : ranks;
}

static distance distance_to(const pricer *self, int local_rank)
{
    return locality_distance(
        layout_locality(self->team, self->rank),
        layout_locality(self->team, layout_neighbour(self->team, self->rank, local_rank)));
}

static void charge(pricer *self, price_part part, double seconds)
{
    self->sum.work.of[part] += self->passes * seconds;
    self->sum.before_waiting += self->sum.waits > 0 ? 0 : seconds;
    self->sum.after_waiting += self->sum.waits > 0 ? seconds : 0;
    self->sum.after_signalling += seconds;
}

static bool is_foreign(const pricer *self, place at)
{
    return at.space >= SPACE_SLOT && at.owner != self->team->local_index[self->rank];
}

/* Charges for one access. Writing a rank's own slot costs as much as accessing a neighbour's, since
 * its last reader holds its cache lines. */
static void touch(pricer *self, place at, size_t bytes, bool writes)
{
    bool is_far = is_foreign(self, at);
    distance apart = is_far ? distance_to(self, at.owner) : SAME_CACHE;
    double share = is_far || (writes && at.space == SPACE_SLOT) ? self->slot_share
                   : at.space == SPACE_NONE                     ? 0
                                                                : OWN_CACHE_SHARE / 2;
    charge(self, PRICE_COPIES, share * (double)bytes / self->figure[FIGURE_BANDWIDTH + apart]);
    if (is_far && at.space != SPACE_NOTE)
        charge(self, PRICE_HANDOVERS, LOOK_SHARE * self->figure[FIGURE_LATENCY + apart]);
    for (distance within = SAME_CACHE; within < apart; within++)
        self->sum.bytes_beyond[within] += self->passes * (double)bytes;
    if (at.space == SPACE_INPUT || at.space == SPACE_OUTPUT)
        self->sum.user_bytes += self->passes * (double)bytes;
}

static void price_await(pricer *self, const step *await, bool is_first_of_stage)
{
    double latency = self->figure[FIGURE_LATENCY + distance_to(self, await->peer)];
    if (is_first_of_stage) {
        self->sum.waits += self->passes;
        self->sum.after_waiting = 0;
    }
    charge(self, PRICE_HANDOVERS, is_first_of_stage ? latency : LOOK_SHARE * latency);
}

static void price_section(pricer *self, const plan *steps, const section *part)
{
    int awaited_stage = 0;
    self->passes = (double)part->passes;
    bool outgrows_core = !self->team->crowded && self->team->core_cache_bytes &&
                         part->slot_bytes > self->team->core_cache_bytes / 4;
    self->slot_share = outgrows_core ? EVICTED_SHARE : 1;
    for (const step *now = steps->steps + part->first; now < steps->steps + part->end; now++) {
        if (now->condition && self->buffers_are_shared != (now->condition == IF_OFFERED))
            continue;
        if (now->kind == STEP_AWAIT) {
            price_await(self, now, now->stage > awaited_stage);
            awaited_stage = more(awaited_stage, now->stage);
        } else if (now->kind == STEP_SIGNAL) {
            self->sum.after_signalling = 0;
        } else if ((now->kind == STEP_PULL || now->kind == STEP_PUSH) && self->buffers_are_shared) {
            touch(self, (place){SPACE_VIEW, now->peer}, now->bytes, false);
            touch(self, now->kind == STEP_PULL ? now->to : now->from, now->bytes, false);
        } else if (now->kind == STEP_PULL || now->kind == STEP_PUSH) {
            double rate = fmin(self->figure[FIGURE_SINGLE_COPY_BANDWIDTH],
                               self->figure[FIGURE_BANDWIDTH + distance_to(self, now->peer)]);
            charge(self, PRICE_SINGLE_COPIES,
                   self->figure[FIGURE_SINGLE_COPY_LATENCY] + (double)now->bytes / rate);
        } else if (now->kind < STEP_SEND) {
            touch(self, now->from, now->bytes, false);
            touch(self, now->with, now->bytes, false);
            /* A result that overwrites an operand costs nothing more: its lines are in the
             * cache. */
            if (!same_place(now->to, now->from) && !same_place(now->to, now->with))
                touch(self, now->to, now->bytes, true);
        }
    }
}

static role role_of(const configuration *how, const shape *call, resources where,
                    const node_figures *figures, int rank)
{
    plan *steps = plan_build(call, where, how, rank);
    if (!steps)
        return (role){{{NAN}}};
    pricer self = {where.layout, figures->of, rank, where.sharing == MOST_BUFFERS_SHARED};
    for (size_t i = 0; i < steps->section_count; i++)
        price_section(&self, steps, &steps->sections[i]);
    free(steps);
    return self.sum;
}

/* An irregular call is priced as the regular one with its mean block. */
static shape regular_shape(const workload *work, int root)
{
    static const collective regular[] = {[REDUCE_SCATTER] = REDUCE_SCATTER_BLOCK,
                                         [GATHERV] = GATHER,
                                         [SCATTERV] = SCATTER,
                                         [ALLGATHERV] = ALLGATHER,
                                         [ALLTOALLV] = ALLTOALL,
                                         [ALLTOALLW] = ALLTOALL};
    collective kind = work->collective;
    return (shape){collective_is_irregular(kind) ? regular[kind] : kind,
                   collective_has_root(kind) ? root : 0,
                   .commutative = work->commutative,
                   .bytes = round_up(priced_bytes(work), work->element),
                   .element = work->element,
                   .order = work->order};
}

/* The seconds for which all ranks together keep the busiest link, or the memory, busy. */
static double shared_seconds(const layout *team, const double *figure, const role *leader,
                             const role *other)
{
    const node_shape *node = &team->fullest;
    double others = team->nodes.largest - 1, packages = node->parts[SAME_PACKAGE];
    double user_bytes = leader->user_bytes + others * other->user_bytes,
           room = (double)node->cache_bytes + (double)team->core_cache_bytes * team->nodes.largest;
    double memory = room > 0 ? fmax(0, user_bytes - room) / packages / figure[FIGURE_MEMORY] : 0,
           between_packages =
               (leader->bytes_beyond[SAME_PACKAGE] + others * other->bytes_beyond[SAME_PACKAGE]) /
               packages / figure[FIGURE_PACKAGE_LINK];
    /* Only a chiplet's cache has a link of its own. A package with one cache is a mesh. */
    double between_caches =
        node->caches > packages
            ? (leader->bytes_beyond[SAME_CACHE] + others * other->bytes_beyond[SAME_CACHE]) /
                  node->parts[SAME_CACHE] / figure[FIGURE_CACHE_LINK]
            : 0;
    return fmax(memory, fmax(between_packages, between_caches));
}

double messages_shared_seconds(const layout *team, const node_figures *figures, double bytes)
{
    role each = {.user_bytes = 2 * bytes};
    for (distance within = SAME_CACHE; within < SAME_NODE; within++)
        each.bytes_beyond[within] = bytes * (1 - 1.0 / team->fullest.parts[within]);
    return shared_seconds(team, figures->of, &each, &each);
}

node_price node_price_of(const configuration *how, const workload *work,
                         const node_figures *figures)
{
    const layout *team = work->resources.layout;
    int ranks = team->nodes.largest;
    const int *members = part_members(&team->nodes, team->fullest.node);
    shape call = regular_shape(work, members[0]);
    configuration regular = *how;
    if (collective_hides_sizes(work->collective)) {
        regular.algorithm = registry_find(call.collective, how->algorithm->name);
        regular.segment = 0;
        if (team->nodes.count == 1 && how->method != METHOD_DIRECT)
            regular.method = call.collective == ALLTOALL ? METHOD_RELAY : METHOD_DIRECT;
    }
    role leader = role_of(&regular, &call, work->resources, figures, members[0]),
         other = ranks > 1 ? role_of(&regular, &call, work->resources, figures, members[ranks - 1])
                           : leader;
    double cores = cores_for(team, ranks),
           all_work = price_total(&leader.work) + (ranks - 1) * price_total(&other.work);
    if (collective_has_root(work->collective))
        other.work.of[PRICE_SINGLE_COPIES] *= fmax(1, LOCKED_SHARE * fmin(ranks - 1, cores));

    /* The leader may have to wait for the others to begin, and they for it to end. */
    double late_start =
               leader.waits > 0 ? fmax(0, other.before_waiting - leader.before_waiting) : 0,
           late_end = fmax(0, other.after_waiting - leader.after_signalling);
    node_price price = leader.work;
    price.of[PRICE_COPIES] += late_start + late_end;
    if (price_total(&other.work) > price_total(&price))
        price = other.work;
    /* Give credit to a rooted call whose other ranks never wait, since they can go on with the
     * program. Its price becomes the geometric mean of the critical path and the mean work of a
     * rank. */
    double credit =
        collective_has_root(work->collective) && ranks > 1 && other.waits == 0 && all_work > 0
            ? sqrt(all_work / ranks / price_total(&price))
            : 1;
    double path = price_total(&price);
    price.of[PRICE_LINKS] = fmax(0, shared_seconds(team, figures->of, &leader, &other) - path);
    /* Before a crowded rank sees a signal, the other ranks on its core each get a time slice. */
    if (team->crowded)
        price.of[PRICE_CROWDING] =
            fmax(0, all_work / cores - path) +
            (fmax(leader.waits, other.waits) + (leader.waits > 0 && late_end > 0)) *
                figures->of[FIGURE_TURN] * ranks / cores;
    for (price_part part = 0; part < PRICE_PARTS; part++)
        price.of[part] *= fmin(1, credit);
    return isnan(all_work) ? (node_price){{NAN}} : price;
}
