/* Calls made up for the verifier: a collective and a configuration, on some placement of ranks. */
#ifndef ALGORITHMS_VERIFIER_TRIAL_H
#define ALGORITHMS_VERIFIER_TRIAL_H

#include "algorithms/verifier/arena.h"
#include "algorithms/verifier/verifier.h"
#include "support/text/text.h"

typedef enum placement {
    PLACED_ON_ONE_NODE,
    PLACED_ON_A_SPLIT_NODE, /* two packages of two caches each, filled in turn */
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
    int ranks_per_node; /* about, for the placements on several nodes */
    bool in_place, commutative, crowded, single_copy;
    buffer_sharing sharing; /* with some, the seed says which ranks have shared buffers */
    sum_order order;        /* of a reduction */
    bool backwards;         /* each row of collections is taken from its last to its first */
    bool bounded; /* where the call and the configuration allow it, as the runtime plans it */
    size_t element,
        count; /* count: of the vector or a block; irregular blocks have up to twice as many */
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
/* Enough to find the trial again. */
void trial_describe(const trial *wanted, char *text, size_t room);

/* The next number below the limit from a seeded sequence. */
size_t trial_random(uint64_t *seed, size_t limit);

#endif
