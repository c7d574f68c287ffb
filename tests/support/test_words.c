/* Sizes, names and settings as users type them. */
#include "harness/random.h"
#include "harness/unit.h"
#include "support/settings/settings.h"
#include "support/text/text.h"

#include <stdlib.h>

TEST(sizes_are_read_in_their_usual_spellings)
{
    const struct {
        const char *text;
        size_t bytes;
    } sizes[] = {{"0", 0},       {"4096", 4096},         {"64K", 65536},
                 {"64k", 65536}, {" 2 MiB ", 2097152},   {"1gb", 1073741824},
                 {"8B", 8},      {"1T\r", 1099511627776}};
    for (size_t i = 0, bytes; i < LENGTH(sizes); i++) {
        assert_true(size_parse(sizes[i].text, &bytes));
        assert_int_equal(bytes, sizes[i].bytes);
    }
    const char *const wrong[] = {
        "", "K", "-1", "1.5K", "1KK", "0x10", "99999999999999999999", "16777216T"};
    for (size_t i = 0, bytes; i < LENGTH(wrong); i++)
        assert_false(size_parse(wrong[i], &bytes));
}

TEST(a_printed_size_reads_back_the_same)
{
    uint64_t seed = 1;
    for (int i = 0; i < 1000; i++) {
        size_t bytes = (size_t)random_below(&seed, 5000) << random_below(&seed, 50), read;
        assert_true(size_parse(size_text(bytes).text, &read));
        assert_int_equal(read, bytes);
    }
}

TEST(a_hint_gives_the_nearest_name_or_all)
{
    const char *const names[] = {"ring", "two_level"};
    assert_int_equal(name_find("Two-Level", names, 2), 1);
    assert_string_equal(name_hint("twolevl", names, 2).text, "Did you mean \"two_level\"?");
    assert_string_equal(name_hint("bruck", names, 2).text, "Choose from ring, two_level.");
}

TEST(ranks_are_printed_as_runs)
{
    assert_string_equal(ranks_text((bool[]){1, 1, 1, 0, 1}, 5).text, "ranks 0-2, 4");
    assert_string_equal(ranks_text((bool[]){0, 1}, 2).text, "rank 1");
}

TEST(settings_are_read_and_bad_ones_are_named)
{
    settings read;
    setenv("COLL_POOL", "16m", 1);
    setenv("COLL_REPORT", "off", 1);
    setenv("COLL_CHECK", "Yes", 1);
    setenv("COLL_HELPER_CORES", "3,7", 1);
    assert_int_equal(settings_read(&read), COLL_OK);
    assert_true(read.pool == 16 * MIB && !read.report && read.check);
    assert_int_equal(core_list_pick(read.helper_cores, 3), 7);

    setenv("COLL_TIMEOUT", "-3", 1);
    assert_int_equal(settings_read(&read), COLL_ERROR_SETTING);
    assert_string_equal(coll_error_message(), "COLL_TIMEOUT=-3: expected seconds");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_are_read_in_their_usual_spellings),
        cmocka_unit_test(a_printed_size_reads_back_the_same),
        cmocka_unit_test(a_hint_gives_the_nearest_name_or_all),
        cmocka_unit_test(ranks_are_printed_as_runs),
        cmocka_unit_test(settings_are_read_and_bad_ones_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
