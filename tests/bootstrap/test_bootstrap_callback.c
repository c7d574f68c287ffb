#include "harness/unit.h"

#include "transport/bootstrap/bootstrap.h"

#include <string.h>

/* Plays rank 1 of 2, and returns what the context says. */
static int gather_with_a_ghost(const void *mine, void *all, size_t bytes, void *context)
{
    memset(all, '?', bytes);
    memcpy((char *)all + bytes, mine, bytes);
    return *(int *)context;
}

TEST(the_callback_does_the_trading_and_its_failure_is_told)
{
    int code = 0;
    bootstrap job;
    assert_int_equal(bootstrap_from_callback(1, 2, gather_with_a_ghost, &code, &job), COLL_OK);
    assert_int_equal(job.rank, 1);
    assert_int_equal(job.size, 2);
    char all[5] = "";
    assert_int_equal(job.allgather(job.context, "me", all, 2), COLL_OK);
    assert_string_equal(all, "??me");
    code = 42;
    assert_int_equal(job.allgather(job.context, "me", all, 2), COLL_ERROR_SYSTEM);
    assert_non_null(strstr(coll_error_message(), "42"));
}

TEST(an_impossible_job_is_refused)
{
    bootstrap job;
    static const int ranks_and_sizes[][2] = {{-1, 2}, {2, 2}, {0, 0}};
    for (int i = 0; i < 3; i++)
        assert_int_equal(bootstrap_from_callback(ranks_and_sizes[i][0], ranks_and_sizes[i][1],
                                                 gather_with_a_ghost, NULL, &job),
                         COLL_ERROR_ARGUMENT);
    assert_int_equal(bootstrap_from_callback(0, 1, NULL, NULL, &job), COLL_ERROR_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_callback_does_the_trading_and_its_failure_is_told),
        cmocka_unit_test(an_impossible_job_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
