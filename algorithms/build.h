/* The entry point of algorithms/: it turns a call's shape and a configuration into one rank's plan.
 * The runtime, the cost model, the verifier and the tools call it. It keeps no state and does not
 * communicate, so any thread may call. The ranks' plans fit together only if all use the same
 * configuration and resources. */
#ifndef ALGORITHMS_BUILD_H
#define ALGORITHMS_BUILD_H

#include "algorithms/call/algorithm.h"

/* A *shape* is a call without its addresses. The fields mean what they do in
 * runtime/execution/operation.h. */
typedef struct shape {
    collective collective;
    int root;
    bool in_place, commutative;
    size_t bytes, element;
    const extent *input_blocks, *output_blocks;
    const graph *graph;
    sum_order order; /* the weakest order that the call accepts; workload_of may tighten it */
    /* The rank's buffers lie in its shared heap. Only the verifier reads this; no plan depends on
     * it. */
    bool is_shared;
} shape;

/* Returns the order of sums that the work gets if its call asks for at least `least`. */
sum_order sum_order_of(const workload *work, sum_order least);
workload workload_of(const shape *wanted, resources where);
cost configuration_cost(const configuration *how, const workload *work);
/* Returns the lengths at which a block changes its route, for a collective that hides its sizes. */
length_limits configuration_limits(const configuration *how, const workload *work);
/* For a bcast or an allgatherv: whether the configuration's plans may be built for bounds
 * (call/bounds.h). */
bool configuration_takes_bounds(const configuration *how, const workload *work);
/* Whether the work is a short bcast, and the configuration's plans have the same steps for all
 * short lengths. The receivers can then take the length from the root. */
bool configuration_follows_root(const configuration *how, const workload *work);
/* Either one bound for all blocks, or the limits of a collective that hides its sizes. */
typedef struct call_bounds {
    size_t of_all;
    length_limits limits;
} call_bounds;

/* Returns the shape to build a plan for: `real` with numbered blocks and, unless `bounds` is NULL,
 * with each length raised to its bound. The new extents are written to `room`, which must hold
 * those of both sides. A call on a graph ignores `bounds`, and uses edge_bound. */
shape shape_with_numbered_blocks(const shape *real, const call_bounds *bounds, int ranks, int rank,
                                 extent *room);
/* The configuration must accept the work. Returns a plan to free(), or NULL without memory. */
plan *plan_build(const shape *wanted, resources where, const configuration *how, int rank);

#endif
