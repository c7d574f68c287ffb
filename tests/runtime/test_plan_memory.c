/* How much memory plans take, and ask for. */
#include "algorithms/registry.h"
#include "algorithms/verifier/trial.h"
#include "harness/unit.h"
#include "transport/shared_memory/leases.h"

#include "tuning/decision.h"
#include <unistd.h>

typedef struct footprint {
    size_t plan, private;
} footprint;

static footprint footprint_of(const trial *wanted)
{
    trial_plans ready = trial_plans_of(wanted);
    footprint most = {0};
    assert_non_null(ready.plans);
    for (int rank = 0; ready.plans && rank < wanted->ranks; rank++)
        most = (footprint){larger(most.plan, plan_bytes(ready.plans[rank])),
                           larger(most.private, ready.plans[rank]->private_bytes)};
    trial_plans_free(&ready);
    return most;
}

static trial long_call(collective kind, int ranks, placement placed, size_t bytes)
{
    return (trial){.collective = kind,
                   .configuration.algorithm = registry_find(kind, "binomial"),
                   .ranks = ranks,
                   .root = 1,
                   .placement = placed,
                   .ranks_per_node = 4,
                   .commutative = true,
                   .single_copy = true,
                   .element = 8,
                   .count = bytes / 8,
                   .slot_limit = 256 * KIB};
}

TEST(the_built_in_choice_for_256_mib_needs_under_16_mib_of_scratch)
{
    policy rules;
    assert_int_equal(policy_load(&(settings){0}, NULL, false, &rules), COLL_OK);
    const int sizes[] = {2, 3, 8, 33, 100};
    for (collective kind = BCAST; kind <= ALLREDUCE; kind++) {
        for (unsigned variant = 0; variant < LENGTH(sizes) * PLACEMENTS * 8; variant++) {
            trial wanted = long_call(kind, sizes[variant / 8 / PLACEMENTS],
                                     (placement)(variant / 8 % PLACEMENTS), 256 * MIB);
            wanted.commutative = variant & 1;
            wanted.crowded = variant & 2;
            wanted.slot_limit = variant & 4 ? wanted.slot_limit : 0;
            trial_plans ready = trial_plans_of(&wanted);
            wanted.configuration = decide(&rules, &ready.work, (steering){0}).choice.configuration;
            trial_plans_free(&ready);
            assert_in_range(footprint_of(&wanted).private, 0, 16 * MIB - 1);
        }
    }
    policy_free(&rules);
}

/* Past a few segments, only the last one's shape can differ. */
TEST(no_plan_or_scratch_grows_with_the_length)
{
    for (collective kind = BCAST; kind < DENSE_COLLECTIVES; kind++) {
        for (const registration *entry = NULL; (entry = registry_next(kind, entry));) {
            trial wanted = long_call(kind, 7, PLACED_IN_BLOCKS, 4096 * MIB + 8000);
            wanted.configuration =
                (configuration){entry->algorithm,
                                entry->algorithm->methods ? wanted.configuration.algorithm : NULL};
            footprint shorter = footprint_of(&wanted);
            wanted.count *= 1000;
            footprint longer = footprint_of(&wanted);
            assert_in_range(longer.plan, 1, 2 * shorter.plan);
            assert_in_range(longer.private, 0, 16 * MIB - 1);
        }
    }
}

TEST(plans_on_paper_get_the_slots_of_a_running_world)
{
    pool usual;
    int file = pool_file_create();
    assert_int_equal(pool_attach(&usual, file, pool_usual_bytes(1), 0, 1, -1), COLL_OK);
    assert_int_equal(USUAL_SLOT_LIMIT, memory_manager_slot_limit(&usual));
    pool_detach(&usual);
    close(file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plans_on_paper_get_the_slots_of_a_running_world),
        cmocka_unit_test(the_built_in_choice_for_256_mib_needs_under_16_mib_of_scratch),
        cmocka_unit_test(no_plan_or_scratch_grows_with_the_length)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
