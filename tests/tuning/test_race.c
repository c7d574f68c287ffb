/* The racing procedure, on times that are drawn around known ones. */
#include "harness/random.h"
#include "harness/unit.h"
#include "tuning/race.h"

enum { RACES = 200, MOST = 8 };

/* Up to 10% more, and now and then a long pause. */
static float disturbed(uint64_t *seed, float time)
{
    return time * (1 + (float)random_below(seed, 100) / 1000) *
           (random_below(seed, 50) ? 1.F : 3.F);
}

/* Returns the winner's place among the entrants. */
static int winner_of(const race_sample *truths, int count, uint64_t seed)
{
    entrant entrants[MOST] = {0};
    race run = {entrants, count, 10, 20};
    for (int round = 0; !run.is_over; round++) {
        assert_true(round < 10);
        for (int i = 0; i < count; i++) {
            bool runs = run.finalist ? i == 0 || i == run.finalist : !entrants[i].is_out;
            for (int sample = 0; runs && sample < (run.finalist ? 10 : 3); sample++)
                race_record(&run, i,
                            (race_sample){disturbed(&seed, truths[i].lap),
                                          disturbed(&seed, truths[i].call)});
        }
        race_review(&run);
    }
    return run.is_won ? run.finalist : 0;
}

static int wins_of(int wanted, const race_sample *truths, int count)
{
    int wins = 0;
    for (uint64_t seed = 0; seed < RACES; seed++)
        wins += winner_of(truths, count, seed) == wanted;
    return wins;
}

TEST(the_fastest_of_many_wins)
{
    const race_sample truths[] = {{10, 10}, {12, 12}, {9, 9}, {30, 30}, {6, 6}, {10, 10}, {8, 8}};
    assert_in_range(wins_of(4, truths, LENGTH(truths)), RACES * 95 / 100, RACES);
}

TEST(the_luckiest_of_many_equals_does_not)
{
    const race_sample truths[] = {{5, 5}, {5, 5}, {5, 5}, {5, 5}, {5, 5}, {5, 5}, {5, 5}, {5, 5}};
    assert_in_range(wins_of(0, truths, LENGTH(truths)), RACES * 95 / 100, RACES);
}

TEST(time_that_only_moves_into_a_later_wait_is_no_gain)
{
    const race_sample truths[] = {{20, 10}, {22, 2}};
    assert_int_equal(wins_of(0, truths, LENGTH(truths)), RACES);
}

TEST(a_longer_call_wins_if_it_clearly_shortens_the_program)
{
    const race_sample truths[] = {{20, 2}, {12, 4}};
    assert_in_range(wins_of(1, truths, LENGTH(truths)), RACES * 95 / 100, RACES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fastest_of_many_wins),
        cmocka_unit_test(the_luckiest_of_many_equals_does_not),
        cmocka_unit_test(time_that_only_moves_into_a_later_wait_is_no_gain),
        cmocka_unit_test(a_longer_call_wins_if_it_clearly_shortens_the_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
