/* From a call's shape and a configuration to one rank's plan. */
#ifndef ALGORITHMS_BUILD_H
#define ALGORITHMS_BUILD_H

#include "algorithms/algorithm.h"

/* A call without its addresses. The fields mean what they do in runtime/teams/submit.h. */
typedef struct shape {
    collective collective;
    int root;
    bool in_place, commutative;
    size_t bytes, element;
    const extent *input_blocks, *output_blocks;
} shape;

workload workload_of(const shape *wanted, resources where);
/* The configuration must accept the work. Returns a plan to free(), or NULL without memory. */
plan *plan_build(const shape *wanted, resources where, const configuration *how, int rank);

#endif
