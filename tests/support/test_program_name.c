#include "harness/unit.h"
#include "support/system/program_name.h"

#define EXPECT_NAME(words, name)                                                                   \
    assert_string_equal(program_name_in(words, sizeof(words)).text, name)

TEST(python_goes_by_its_script_or_module)
{
    EXPECT_NAME("/opt/bin/pw.x\0-in\0si.in", "pw.x");
    EXPECT_NAME("python3\0runs/solve.py\0-m\0mesh", "solve.py");
    EXPECT_NAME("/usr/bin/python3.11\0-uB\0-W\0ignore\0-Xutf8\0solve.py", "solve.py");
    EXPECT_NAME("python\0-m\0mpi4py\0solve.py", "solve.py");
    EXPECT_NAME("python\0-um\0mpi4py.futures\0-m\0farm.jobs\0x", "farm.jobs");
    EXPECT_NAME("python3\0-c\0import this", "python3");
    EXPECT_NAME("python3\0-\0data", "python3");
    EXPECT_NAME("python3\0-u", "python3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(python_goes_by_its_script_or_module)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
