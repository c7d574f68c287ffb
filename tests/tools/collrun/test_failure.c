#include "harness/unit.h"

#include "tools/collrun/control/failure.h"

#include <stdlib.h>

static const failure crash = {FAILURE_PRIMARY, 7, "crash"},
                     secondary = {FAILURE_SECONDARY, 1, "secondary"},
                     late = {FAILURE_AT_EXIT, 3, "late"};

static void expect_cause(failure first, failure second, int status)
{
    job_failure outcome = {0};
    assert_true(job_failure_note(&outcome, first, 10));
    job_failure_note(&outcome, second, 10.1);
    assert_int_equal(outcome.cause.status, status);
    free((char *)outcome.cause.text);
}

TEST(the_first_failure_stands)
{
    expect_cause(crash, (failure){FAILURE_PRIMARY, 8, "another"}, 7);
    expect_cause(secondary, (failure){FAILURE_SECONDARY, 2, "another"}, 1);
    expect_cause(crash, secondary, 7);
    expect_cause(late, crash, 3);
}

TEST(a_secondary_failure_gives_way_to_its_cause)
{
    expect_cause(secondary, crash, 7);
    expect_cause(secondary, late, 3);
}

TEST(only_a_primary_failure_ends_the_job_at_once)
{
    job_failure outcome = {0};
    job_failure_note(&outcome, secondary, 10);
    assert_true(outcome.due > 10.1);
    job_failure_note(&outcome, crash, 10.1);
    assert_true(outcome.due == 10.1);
    free((char *)outcome.cause.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_failure_stands),
        cmocka_unit_test(a_secondary_failure_gives_way_to_its_cause),
        cmocka_unit_test(only_a_primary_failure_ends_the_job_at_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
