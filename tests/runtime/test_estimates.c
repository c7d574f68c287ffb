/* The arithmetic of COLL_COMPARE, on made-up times with seeded noise. */
#include "harness/random.h"
#include "harness/unit.h"
#include "runtime/profile/recording/comparison.h"

#include <math.h>

enum { SEEDS = 200, STEPS = 3000, MICROSECOND = 1000 };

static const team_description some_team = {"made up", 4, 1};

static nanoseconds noisy(uint64_t *random, nanoseconds mean)
{
    return mean / 2 + (nanoseconds)random_below(random, (uint32_t)mean);
}

static saving saving_of(collective kind)
{
    saving sum = {0};
    for (size_t i = 0; i < comparison_count(); i++) {
        call_kind of;
        saving part = comparison_estimate(i, &of);
        if (of.collective == kind)
            saving_add(&sum, &part);
    }
    return sum;
}

/* The last rank arrives at `frontier`, and this one so much earlier. */
static bool arrive(coll_team *team, collective kind, nanoseconds frontier, nanoseconds early)
{
    turn whose = comparison_turn(team);
    comparison_count_call(team, (call_kind){&some_team, 8, kind});
    boundary at;
    comparison_begin_interval(&at, (call_kind){&some_team, 8, kind}, 0, whose, frontier - early);
    comparison_settle(&at, early);
    return whose.is_rivals;
}

TEST(the_interval_holds_the_true_saving_nineteen_times_in_twenty)
{
    int held = 0, clear = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        uint64_t random = seed;
        coll_team team = {.history.identity = seed};
        nanoseconds now = SECOND;
        for (int step = 0; step <= STEPS; step++) {
            /* The work comes in phases, whose rhythm the turns must not fall in with. */
            nanoseconds work = (step / 64 % 2 ? 110 : 100) * (nanoseconds)MICROSECOND;
            now += noisy(&random, work) + (arrive(&team, ALLREDUCE, now, 0) ? 10 * MICROSECOND : 0);
        }
        saving found = saving_of(ALLREDUCE);
        held += fabs(found.seconds - STEPS * 10e-6) < saving_uncertainty(&found);
        clear += found.seconds > saving_uncertainty(&found);
        comparison_close();
    }
    assert_in_range(held, SEEDS * 90 / 100, SEEDS - 1);
    assert_in_range(clear, SEEDS * 95 / 100, SEEDS);
}

TEST(a_root_that_leaves_early_only_to_wait_in_the_next_call_saves_nothing_in_either)
{
    coll_team team = {.history.identity = 1};
    nanoseconds now = SECOND;
    for (int step = 0; step < STEPS; step++) {
        bool is_rivals = arrive(&team, BCAST, now, MILLISECOND);
        now += 2 * MILLISECOND;
        arrive(&team, BARRIER, now, is_rivals ? 0 : 2 * MILLISECOND);
        now += 3 * MILLISECOND;
    }
    assert_true(fabs(saving_of(BCAST).seconds) < 1e-9 && fabs(saving_of(BARRIER).seconds) < 1e-9);
    assert_int_equal(saving_of(BCAST).compared_intervals, STEPS);
    comparison_close();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interval_holds_the_true_saving_nineteen_times_in_twenty),
        cmocka_unit_test(
            a_root_that_leaves_early_only_to_wait_in_the_next_call_saves_nothing_in_either)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
