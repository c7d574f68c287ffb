#include "algorithms/verifier/survey.h"

#include "algorithms/registry.h"

#include <stdio.h>
#include <string.h>

#define PICK(seed, ...)                                                                            \
    ((const size_t[]){__VA_ARGS__})[trial_random(seed, LENGTH(((const size_t[]){__VA_ARGS__})))]

/* A declared cost is a closed form, so it may be wrong by this factor where the ranks are not a
 * power of the radix. */
#define COST_TOLERANCE 2.0

static const algorithm *pick_network(collective kind, uint64_t *seed)
{
    const algorithm *flat[MOST_NAMES];
    size_t count = 0;
    for (const registration *entry = NULL; (entry = registry_next(kind, entry));)
        if (!entry->algorithm->hierarchy)
            flat[count++] = entry->algorithm;
    return count ? flat[trial_random(seed, count)] : NULL;
}

static void pick_the_rest(trial *wanted, uint64_t *seed)
{
    size_t ranks = (size_t)wanted->ranks;
    bool in_blocks = collective_has_blocks(wanted->collective);
    wanted->seed = trial_random(seed, 1000000);
    wanted->in_place = trial_random(seed, 2);
    wanted->commutative =
        wanted->configuration.algorithm->needs_commutative || trial_random(seed, 3);
    wanted->crowded = trial_random(seed, 4) == 0;
    wanted->backwards = trial_random(seed, 2);
    wanted->bounded = trial_random(seed, 2);
    wanted->single_copy = trial_random(seed, 4) > 0;
    wanted->ranks_per_node = (int)PICK(seed, 2, 3, 4, divide_up(ranks, 2), divide_up(ranks, 3));
    if (wanted->placement == PLACED_ON_SPLIT_NODES)
        wanted->ranks_per_node = (int)divide_up(ranks, PICK(seed, 1, 2, 3, divide_up(ranks, 12)));
    wanted->element = PICK(seed, 1, 8, 12);
    wanted->count = in_blocks
                        ? PICK(seed, 0, 1, 1, 3, 3, 20, 50)
                        : PICK(seed, 0, 1, ranks - 1, ranks + 1, 4 * ranks, 16 * ranks + 5, 512);
    if (collective_runs_on_graph(wanted->collective))
        wanted->count = PICK(seed, wanted->count, wanted->count, 400, 3000, 40000);
    wanted->order = (sum_order)PICK(seed, ANY_ORDER, PLACEMENT_ORDER, RANK_ORDER);
    /* Lengthen the vector, since a short sum is always in rank order. */
    if (wanted->order == PLACEMENT_ORDER && collective_reduces(wanted->collective))
        wanted->count += 2 * LONGEST_SUM_IN_RANK_ORDER / wanted->element;
    /* Half of the reductions with shared buffers are lengthened, since short inputs are never
     * offered. */
    wanted->sharing = (buffer_sharing)PICK(seed, NO_BUFFERS_SHARED, SOME_BUFFERS_SHARED,
                                           SOME_BUFFERS_SHARED, MOST_BUFFERS_SHARED);
    if (wanted->sharing && collective_reduces(wanted->collective) && trial_random(seed, 2))
        wanted->count += 32 * KIB / wanted->element / (in_blocks ? ranks : 1);
    wanted->slot_limit =
        PICK(seed, ranks < 40 ? 2 * KIB : 256 * KIB, 16 * KIB, USUAL_SLOT_LIMIT, USUAL_SLOT_LIMIT);
    wanted->configuration.radix = wanted->configuration.algorithm->takes_radix
                                      ? (int)PICK(seed, 0, 0, 3, 4, ranks < 40 ? ranks + 1 : 8)
                                      : 0;
    wanted->configuration.segment = PICK(seed, 0, wanted->count * wanted->element * 2 / 7 + 1);
    if (wanted->configuration.algorithm->hierarchy)
        wanted->configuration.network = pick_network(wanted->collective, seed);
}

static bool near(double declared, double measured, double slack)
{
    return declared <= COST_TOLERANCE * measured + slack &&
           measured <= COST_TOLERANCE * declared + slack;
}

static void check_cost(const trial *wanted, const trial_plans *ready, proof_result *found)
{
    cost declared = configuration_cost(&wanted->configuration, &ready->work),
         measured = found->measured;
    if (near(declared.rounds, measured.rounds, 1) && near(declared.bytes, measured.bytes, 0) &&
        (declared.burst == 0 || near(declared.burst, measured.burst, 0)))
        return;
    found->right = false;
    snprintf(found->fault, sizeof found->fault,
             "it declares %g rounds, %g bytes and a burst of %g, but its plans take %g, %g and %g",
             declared.rounds, declared.bytes, declared.burst, measured.rounds, measured.bytes,
             measured.burst);
}

static void try(const trial *wanted, bool with_cost, survey *result)
{
    if (result->counterexample[0])
        return;
    trial_plans ready = trial_plans_of(wanted);
    if (ready.plans) {
        proof_result found = (ready.is_numbered ? verify_numbered_plans : verify_plans)(
            ready.shapes, ready.plans, ready.resources);
        if (found.right && with_cost)
            check_cost(wanted, &ready, &found);
        result->proved += found.right;
        if (!found.right) {
            trial_describe(wanted, result->counterexample,
                           sizeof result->counterexample - sizeof found.fault - 2);
            size_t used = strlen(result->counterexample);
            snprintf(result->counterexample + used, sizeof result->counterexample - used, ": %s",
                     found.fault);
        }
    }
    trial_plans_free(&ready);
}

/* Costs are declared for regular blocks in one segment. The irregular forms share them. */
static void try_cost(trial wanted, uint64_t *seed, survey *result)
{
    if (collective_is_irregular(wanted.collective))
        return;
    pick_the_rest(&wanted, seed);
    bool in_blocks = collective_has_blocks(wanted.collective);
    wanted.placement = wanted.configuration.algorithm->hierarchy && wanted.ranks % 2 == 0
                           ? PLACED_IN_BLOCKS
                           : PLACED_APART;
    wanted.ranks_per_node = 2;
    wanted.commutative = true;
    wanted.bounded = false;
    wanted.sharing = NO_BUFFERS_SHARED;
    wanted.order = ANY_ORDER;
    wanted.element = 1;
    wanted.count = in_blocks ? 8 : 8 * (size_t)wanted.ranks;
    wanted.slot_limit = USUAL_SLOT_LIMIT;
    wanted.configuration.segment = 0;
    try(&wanted, true, result);
}

survey survey_algorithm(collective kind, const algorithm *tried, int ranks, int trials,
                        uint64_t seed)
{
    survey result = {0};
    seed = hash_text(hash_word(hash_word(seed, kind), (uint64_t)ranks), tried->name);
    trial wanted = {.collective = kind, .configuration.algorithm = tried, .ranks = ranks};
    try_cost(wanted, &seed, &result);
    wanted.placement = (placement)trial_random(&seed, PLACEMENTS);
    for (method way = 0; way < METHODS; way++) {
        for (int i = 0; algorithm_has_method(tried, way) && i < trials; i++) {
            wanted.configuration.method = way;
            wanted.placement = (placement)((wanted.placement + 1) % PLACEMENTS);
            wanted.root = (wanted.root + (ranks > trials ? ranks / 3 + 1 : 1)) % ranks;
            pick_the_rest(&wanted, &seed);
            try(&wanted, false, &result);
        }
    }
    return result;
}
