#include "harness/unit.h"
#include "support/system/float_mode.h"

#include <float.h>

static volatile double zero = 0, tiny = 1e-20, result;
static volatile long double long_zero = 0, long_result;

TEST(own_arithmetic_neither_traps_nor_leaves_a_trace)
{
    fesetenv(FE_DFL_ENV);
    feraiseexcept(FE_UNDERFLOW);
    fesetround(FE_UPWARD);
    feenableexcept(FE_INVALID | FE_DIVBYZERO);
    int traps = fegetexcept();

    float_mode programs = float_mode_reset();
    result = 1 / zero;
    long_result = long_zero / long_zero;
    result = 1 + tiny;
    assert_true(result == 1);
    float_mode_restore(&programs);

    assert_int_equal(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_UNDERFLOW), FE_UNDERFLOW);
    assert_int_equal(fegetexcept(), traps);
    long_result = long_zero + 1;
    result = 1 + tiny;
    assert_true(result == 1 + DBL_EPSILON);
    fesetenv(FE_DFL_ENV);
}

TEST(another_threads_rounding_is_adopted_without_its_traps)
{
    fesetround(FE_UPWARD);
    feenableexcept(FE_DIVBYZERO);
    float_mode callers = float_mode_now(), own;
    fesetenv(FE_DFL_ENV);

    assert_true(float_mode_adopt(&callers, &own));
    result = 1 / zero;
    result = 1 + tiny;
    assert_true(result == 1 + DBL_EPSILON);
    float_mode_restore(&own);

    result = 1 + tiny;
    assert_true(result == 1 && !fetestexcept(FE_DIVBYZERO));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(own_arithmetic_neither_traps_nor_leaves_a_trace),
        cmocka_unit_test(another_threads_rounding_is_adopted_without_its_traps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
