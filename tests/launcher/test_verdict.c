#include "harness/unit.h"

#include "transport/launcher/verdict.h"

#include <stdlib.h>

static const failure crash = {FAILURE_FIRM, 7, "crash"}, echo = {FAILURE_ECHO, 1, "echo"},
                     late = {FAILURE_UNHURRIED, 3, "late"};

static void expect_cause(failure first, failure second, int status)
{
    verdict outcome = {0};
    assert_true(verdict_weigh(&outcome, first, 10));
    verdict_weigh(&outcome, second, 10.1);
    assert_int_equal(outcome.cause.status, status);
    free((char *)outcome.cause.text);
}

TEST(the_first_failure_stands)
{
    expect_cause(crash, (failure){FAILURE_FIRM, 8, "another"}, 7);
    expect_cause(echo, (failure){FAILURE_ECHO, 2, "another"}, 1);
    expect_cause(crash, echo, 7);
    expect_cause(late, crash, 3);
}

TEST(an_echo_gives_way_to_its_cause)
{
    expect_cause(echo, crash, 7);
    expect_cause(echo, late, 3);
}

TEST(only_a_firm_failure_ends_the_job_at_once)
{
    verdict outcome = {0};
    verdict_weigh(&outcome, echo, 10);
    assert_true(outcome.due > 10.1);
    verdict_weigh(&outcome, crash, 10.1);
    assert_true(outcome.due == 10.1);
    free((char *)outcome.cause.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_first_failure_stands),
                                       cmocka_unit_test(an_echo_gives_way_to_its_cause),
                                       cmocka_unit_test(only_a_firm_failure_ends_the_job_at_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
