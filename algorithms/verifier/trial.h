/* A *trial* is a call made up for the verifier: a collective and a configuration, on some placement
 * of ranks. This part builds all ranks' shapes and plans for it in one process, for survey.c, the
 * tests and the benchmarks. It aborts if memory runs out. Free the result with trial_plans_free. */
#ifndef ALGORITHMS_VERIFIER_TRIAL_H
#define ALGORITHMS_VERIFIER_TRIAL_H

#include "algorithms/verifier/arena.h"
#include "algorithms/verifier/verifier.h"
#include "support/text/text.h"

typedef enum placement {
    PLACED_ON_ONE_NODE,
    PLACED_ON_A_SPLIT_NODE, /* two packages of two caches each, filled round-robin */
    PLACED_ON_SPLIT_NODES,  /* in blocks, each rank in some cache, NUMA domain and package */
    PLACED_IN_BLOCKS,
    PLACED_ROUND_ROBIN,
    PLACED_SHUFFLED,
    PLACED_UNEVENLY,
    PLACED_APART, /* one rank a node */
    PLACEMENTS
} placement;

typedef struct trial {
    collective collective;
    configuration configuration;
    int ranks, root;
    placement placement;
    int ranks_per_node; /* approximate; for the placements on several nodes */
    bool in_place, commutative, crowded, single_copy;
    buffer_sharing sharing; /* for SOME_BUFFERS_SHARED, the seed picks the ranks */
    sum_order order;        /* of a reduction */
    bool backwards;         /* consecutive collections (plan/collections.h) run in reverse order */
    bool bounded; /* build the plans for bounds, if the call and the configuration allow it */
    size_t element,
        /* `count` is the elements in the vector or a block. Irregular blocks have up to twice as
         * many. */
        count;
    size_t slot_limit;
    uint64_t seed; /* for irregular blocks, shuffles and graphs */
} trial;

/* A trial with its team and its plans. */
typedef struct trial_plans {
    arena memory;
    layout *layout;
    resources resources;
    shape *shapes;
    graph **graphs; /* by rank, for a neighbourhood collective */
    workload work;
    bool is_numbered;
    plan **plans; /* NULL if the configuration does not accept the call */
} trial_plans;

trial_plans trial_plans_of(const trial *wanted);
void trial_plans_free(trial_plans *ready);
/* Describes the trial in enough detail to reproduce it. */
void trial_describe(const trial *wanted, char *text, size_t room);

/* Returns the next pseudo-random number below `limit`, and advances the seed. */
size_t trial_random(uint64_t *seed, size_t limit);

#endif
