/* From a call's shape and a configuration to one rank's plan. */
#ifndef ALGORITHMS_BUILD_H
#define ALGORITHMS_BUILD_H

#include "algorithms/call/algorithm.h"

/* A call without its addresses. The fields mean what they do in runtime/execution/operation.h. */
typedef struct shape {
    collective collective;
    int root;
    bool in_place, commutative;
    size_t bytes, element;
    const extent *input_blocks, *output_blocks;
    const graph *graph;
    sum_order order; /* the least that the call asks for; workload_of may give it rank order */
    bool is_shared; /* the rank's buffers lie in its shared heap. No plan depends on it, but a proof
                       does */
} shape;

/* The order that the work gets if its call asks for `least`. */
sum_order sum_order_of(const workload *work, sum_order least);
workload workload_of(const shape *wanted, resources where);
cost configuration_cost(const configuration *how, const workload *work);
/* For a collective that hides its sizes. */
length_limits configuration_limits(const configuration *how, const workload *work);
/* For a bcast or an allgatherv: whether its plans may be built for bounds. */
bool configuration_takes_bounds(const configuration *how, const workload *work);
/* Whether it is a short bcast whose plans have the same steps for all such lengths. */
bool configuration_follows_root(const configuration *how, const workload *work);
/* Either one bound for all blocks, or the limits of a collective that hides its sizes. */
typedef struct call_bounds {
    size_t of_all;
    length_limits limits;
} call_bounds;

/* The shape to build for, with the real lengths if `bounds` is NULL. Its extents lie in `room`,
 * which holds those of both sides. A graph's edges bring their own bounds. */
shape shape_with_numbered_blocks(const shape *real, const call_bounds *bounds, int ranks, int rank,
                                 extent *room);
/* The configuration must accept the work. Returns a plan to free(), or NULL without memory. */
plan *plan_build(const shape *wanted, resources where, const configuration *how, int rank);

#endif
