/* Every registered algorithm, under the verifier. usage: proofs [TESTS [SEED]] */
#include "algorithms/registry.h"
#include "algorithms/verifier/survey.h"
#include "harness/unit.h"

#include <stdlib.h>

static uint64_t seed = 1;

static void prove_all(int ranks, int trials)
{
    int wrong = 0;
    for (collective kind = 0; kind < COLLECTIVES; kind++) {
        for (const registration *entry = NULL; (entry = registry_next(kind, entry));) {
            survey result = survey_algorithm(kind, entry->algorithm, ranks, trials, seed);
            if (result.counterexample[0] && ++wrong)
                print_error("%s\n", result.counterexample);
            else
                assert_true(result.proved >= (unsigned)(trials + 1) / 2);
        }
    }
    assert_int_equal(wrong, 0);
}

TEST(all_are_right_on_1_to_12_ranks)
{
    for (int ranks = 1; ranks <= 12; ranks++)
        prove_all(ranks, 6 * PLACEMENTS);
}

TEST(a_long_alltoall_in_place_is_right_on_1_to_12_ranks_in_little_memory)
{
    for (int ranks = 1; ranks <= 12; ranks++) {
        for (collective kind = ALLTOALL; kind <= ALLTOALLV; kind++) {
            trial wanted = {kind,
                            {&any_linear},
                            ranks,
                            .placement = PLACED_APART,
                            .in_place = true,
                            .element = 8,
                            .count = 4 * MIB / (size_t)ranks + 1,
                            .seed = seed + ranks};
            trial_plans ready = trial_plans_of(&wanted);
            assert_string_equal(verify_plans(ready.shapes, ready.plans, ready.resources).fault, "");
            for (int rank = 0; rank < ranks; rank++)
                assert_true(ready.plans[rank]->private_bytes < 9 * MIB);
            trial_plans_free(&ready);
        }
    }
}

TEST(all_are_right_on_13_to_27_ranks)
{
    for (int ranks = 13; ranks <= 27; ranks++)
        prove_all(ranks, PLACEMENTS);
}

TEST(all_are_right_on_28_to_33_ranks)
{
    for (int ranks = 28; ranks <= 33; ranks++)
        prove_all(ranks, PLACEMENTS);
}

TEST(all_are_right_on_64_100_and_257_ranks)
{
    prove_all(64, PLACEMENTS);
    prove_all(100, 3);
    prove_all(257, 1);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_are_right_on_1_to_12_ranks),
        cmocka_unit_test(a_long_alltoall_in_place_is_right_on_1_to_12_ranks_in_little_memory),
        cmocka_unit_test(all_are_right_on_13_to_27_ranks),
        cmocka_unit_test(all_are_right_on_28_to_33_ranks),
        cmocka_unit_test(all_are_right_on_64_100_and_257_ranks),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    if (argc > 2)
        seed = strtoull(argv[2], NULL, 10);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
