/* Reading tables: what people save, what is refused, and what the linter finds. */
#include "tables.h"
#include "tools/common/table_lint.h"

#include <stdio.h>

static uint64_t fingerprint_of(const char *text)
{
    table loaded = table_of(text);
    uint64_t fingerprint = table_fingerprint(&loaded);
    table_free(&loaded);
    return fingerprint;
}

static void assert_refused(const char *text, const char *complaint)
{
    table loaded;
    assert_int_equal(parse_quoted(text, &loaded), COLL_ERROR_SETTING);
    assert_contains(coll_error_message(), "t.json: ");
    assert_contains(coll_error_message(), complaint);
}

TEST(a_table_means_the_same_however_it_was_saved)
{
#define CLEAN                                                                                      \
    RULES("{'collective': 'reduce_scatter', 'max_bytes': 4096, 'algorithm': "                      \
          "'recursive_doubling'}")
    static const char *const variants[] = {
        "\xef\xbb\xbf" CLEAN,
        "\r\n\r\n" CLEAN "\r\n\r\n",
        "{\r\n\t'rules':[\r{'algorithm':'recursive_doubling','max_bytes':'4K',\r\n'collective':['"
        "reduce_scatter']}],'format':1.0}",
        RULES("{'Collective': 'Reduce-Scatter', 'MAX_BYTES': '4 KiB', 'Algorithm': "
              "'RECURSIVE_DOUBLING'}"),
        RULES("{'collective': 'reduce_scatter', 'max-bytes': 4.096e3, 'algorithm': "
              "'recursive-doubling', 'comment': 'caf\xc3\xa9'}"),
        RULES("{'collective': 'reduce_scatter ', 'max_bytes': '4kb', 'algorithm': ' "
              "recursive_doubling'}"),
    };
    for (size_t i = 0; i < LENGTH(variants); i++)
        assert_int_equal(fingerprint_of(variants[i]), fingerprint_of(CLEAN));
    assert_int_not_equal(fingerprint_of(CLEAN),
                         fingerprint_of(RULES("{'collective': 'reduce_scatter', 'max_bytes': 4097, "
                                              "'algorithm': 'recursive_doubling'}")));
}

TEST(tables_that_differ_in_a_nodes_figure_differ_in_their_fingerprints)
{
    uint64_t given = fingerprint_of("{'format': 1, 'rules': [], 'turn_us': 3}");
    assert_int_not_equal(given, fingerprint_of(RULES("")));
    assert_int_not_equal(given, fingerprint_of("{'format': 1, 'rules': [], 'turn_us': 4}"));
    assert_int_not_equal(given, fingerprint_of("{'format': 1, 'rules': [], 'message_us': 3}"));
}

TEST(a_fault_is_named_with_its_place)
{
    static const char *const faults[][2] = {
        {"", "line 1"},
        {"{'format': 1,\n'rules': [],}", "line 2"},
        {"\xff\xfe{", "UTF-8"},
        {"[]", "expected an object"},
        {"{'rules': []}", "expected \"format\": 1"},
        {"{'format': 2, 'novelty': 1}", "Use a newer libcoll"},
        {"{'format': 1, 'rule': []}", "Did you mean \"rules\"?"},
        {"{'format': 1, 'rules': [], 'Rules': []}", "given twice"},
        {"{'format': 1, 'rules': [], 'latency_us': 0}", "latency_us: expected a number"},
        {"{'format': 1, 'rules': [], 'turn_us': '2'}", "turn_us: expected a number"},
        {"{'format': 1, 'rules': [], 'numa_latency': 1}", "Did you mean \"numa_latency_us\"?"},
        {"{'format': 1, 'rules': [], 'bandwidth_gb_per_s': 1e305}",
         "bandwidth_gb_per_s: expected a number"},
        {RULES("{'algorithm': 'ring'}, {'collective': 'allreduce', 'algorithm': 'rabenseifer'}"),
         "rule 2: no algorithm \"rabenseifer\" for allreduce. Did you mean \"rabenseifner\"?"},
        {RULES("{'collective': 'bcast'}"), "rule 1: it names no \"algorithm\""},
        {RULES("{'collective': [], 'algorithm': 'ring'}"), "empty"},
        {RULES("{'max_byte': 1, 'algorithm': 'ring'}"), "Did you mean \"max_bytes\"?"},
        {RULES("{'max_bytes': -1, 'algorithm': 'ring'}"), "max_bytes -1: expected"},
        {RULES("{'max_bytes': '1.5M', 'algorithm': 'ring'}"), "max_bytes 1.5M: expected"},
        {RULES("{'max_bytes': '99999999999T', 'algorithm': 'ring'}"), "expected a whole number"},
        {RULES("{'min_nodes': 3, 'max_nodes': 2, 'algorithm': 'ring'}"), "can never match"},
        {RULES("{'crowded': 'yes', 'algorithm': 'ring'}"), "true or false"},
        {RULES("{'collective': 'bcast', 'algorithm': 'ring', 'radix': 4}"), "ring takes no radix"},
        {RULES("{'collective': 'bcast', 'algorithm': 'binomial', 'radix': 1}"), "from 2 to 1024"},
        {RULES("{'collective': 'bcast', 'algorithm': 'two_level', 'network': 'host'}"),
         "cannot be the network"},
    };
    for (size_t i = 0; i < LENGTH(faults); i++)
        assert_refused(faults[i][0], faults[i][1]);
}

TEST(a_table_may_be_one_mebibyte_long)
{
    char *text = calloc(1, MIB + 2);
    snprintf(text, MIB + 1, "%-*s", (int)MIB, RULES(""));
    assert_int_equal(fingerprint_of(text), fingerprint_of(RULES("")));
    text[MIB] = ' ';
    assert_refused(text, "at most 1MB");
    free(text);
    table endless;
    assert_int_equal(table_read("/dev/zero", &endless), COLL_ERROR_SETTING);
    assert_contains(coll_error_message(), "at most 1MB");
}

TEST(nesting_past_2048_is_refused)
{
    char text[2050] = "";
    assert_refused(memset(text, '[', sizeof text - 1), "depth");
}

static void note(int number, const char *text, void *context)
{
    char *notes = context;
    snprintf(notes + strlen(notes), 512, "%d: %s\n", number, text);
}

TEST(the_linter_finds_rules_that_never_match_and_no_others)
{
    static const char *const cases[][2] = {
        {RULES("{'collective': 'bcast', 'algorithm': 'ring'}, {'collective': 'bcast', 'max_bytes': "
               "8, 'algorithm': 'binomial'}"),
         "2: it can never match for bcast: rule 1 takes all its calls first\n"},
        {RULES("{'collective': 'bcast', 'min_nodes': 1, 'algorithm': 'ring'}, {'collective': "
               "'bcast', 'algorithm': 'binomial'}"),
         "2: it can never match for bcast: rule 1 takes all its calls first\n"},
        {RULES("{'collective': ['gather', 'gatherv'], 'max_bytes': 8, 'algorithm': 'ring'}"),
         "1: it can never match for gatherv: its ranks do not know each other's sizes, so no bound "
         "on bytes matches\n"},
        {RULES("{'min_nodes': 4, 'max_ranks': 3, 'algorithm': 'ring'}"),
         "1: it can never match: no team has such numbers of ranks and nodes\n"},
        {RULES("{'max_nodes': 2, 'max_ranks_per_node': 2, 'min_ranks': 5, 'algorithm': 'ring'}"),
         "1: it can never match: no team has such numbers of ranks and nodes\n"},
        {RULES("{'collective': 'barrier', 'min_bytes': 1, 'algorithm': 'ring'}"),
         "1: it can never match for barrier: a barrier has no bytes\n"},
        /* Ring passes a non-commutative operation on. */
        {RULES("{'collective': 'allreduce', 'algorithm': 'ring'}, {'collective': 'allreduce', "
               "'algorithm': 'binomial'}"),
         ""},
        {RULES("{'crowded': true, 'algorithm': 'binomial'}, {'min_bytes': 8, 'algorithm': 'ring'}"),
         ""},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        char notes[2048] = "";
        table loaded = table_of(cases[i][0]);
        table_lint(&loaded, note, notes);
        assert_string_equal(notes, cases[i][1]);
        table_free(&loaded);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_means_the_same_however_it_was_saved),
        cmocka_unit_test(tables_that_differ_in_a_nodes_figure_differ_in_their_fingerprints),
        cmocka_unit_test(a_fault_is_named_with_its_place),
        cmocka_unit_test(a_table_may_be_one_mebibyte_long),
        cmocka_unit_test(nesting_past_2048_is_refused),
        cmocka_unit_test(the_linter_finds_rules_that_never_match_and_no_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
