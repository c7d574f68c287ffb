/* Damaged tables and settings are refused with a message, or else lead to choices that can run. */
#include "harness/random.h"
#include "tables.h"
#include "tools/common/table_lint.h"

#include <stdio.h>

enum { ROUNDS = 6000, ROOM = 2048 };
#define PICK(seed, list) (list)[random_below(seed, LENGTH(list))]

static const char *const pieces[] = {"0",
                                     "1",
                                     "9",
                                     "K",
                                     "G",
                                     "-",
                                     "e99",
                                     ".5",
                                     "18446744073709551615",
                                     "1024",
                                     ",",
                                     ":",
                                     "/",
                                     "=",
                                     "'",
                                     "[",
                                     "]",
                                     "{",
                                     "}",
                                     " ",
                                     "\r\n",
                                     "\xef\xbb\xbf",
                                     "\xff",
                                     "\\u0000",
                                     "%s%n",
                                     "null",
                                     "host",
                                     "two_level",
                                     "'radix': 3,",
                                     "'segment': 1,",
                                     "'method': 'direct',",
                                     "'method': 'flat',",
                                     "'network': 'circulant',",
                                     "/radix=1024",
                                     "/segment=1",
                                     "/method=direct"};

static void damage(uint64_t *seed, const char *sound, char text[ROOM])
{
    snprintf(text, ROOM, "%s", sound);
    for (int edits = 1 + random_below(seed, 2); edits > 0; edits--) {
        char before[ROOM];
        size_t length = (size_t)snprintf(before, ROOM, "%s", text),
               at = (size_t)random_below(seed, length + 1);
        if (random_below(seed, 2))
            at += strcspn(before + at, ",'"); /* at a seam, where more edits leave it valid */
        size_t cut =
            random_below(seed, 2) ? 0 : smaller(length - at, (size_t)random_below(seed, 12));
        snprintf(text, ROOM, "%.*s%s%s", (int)at, before,
                 random_below(seed, 4) ? PICK(seed, pieces) : "", before + at + cut);
    }
}

static void decide_some(uint64_t *seed, const policy *rules)
{
    static const size_t sizes[] = {0, 1, 100, 5000, MIB, 4096 * MIB};
    for (int i = 0; i < 12; i++) {
        collective kind = (collective)random_below(seed, COLLECTIVES);
        bool sized = kind != BARRIER && !collective_hides_sizes(kind);
        decide_sample(rules,
                      (sample_call){kind, sized ? PICK(seed, sizes) : 0, 1 + random_below(seed, 8),
                                    1 + random_below(seed, 8), random_below(seed, 2),
                                    collective_reduces(kind) && random_below(seed, 2)});
    }
}

static void expect_text(int number, const char *text, void *context)
{
    assert_true(number > 0 && *text && !context);
}

TEST(tables)
{
    static const char sound[] =
        "{'format': 1, 'latency_us': 2.5, 'bandwidth_gb_per_s': 12, 'rules': ["
        "{'collective': ['allreduce', 'scan'], 'max_bytes': '4K', 'algorithm': 'two_level', "
        "'network': 'ring'},"
        "{'collective': 'alltoallv', 'min_nodes': 2, 'algorithm': 'two_level', 'segment': 64, "
        "'radix': 4},"
        "{'collective': 'bcast', 'crowded': true, 'max_ranks_per_node': 4, 'algorithm': 'host'},"
        "{'min_ranks': 3, 'min_bytes': 100, 'algorithm': 'two_level'}]}";
    uint64_t seed = 1;
    int accepted = 0;
    policy rules;
    assert_int_equal(policy_load(&(settings){0}, NULL, true, &rules), COLL_OK);
    for (int round = 0; round < ROUNDS; round++) {
        char text[ROOM];
        damage(&seed, sound, text);
        if (parse_quoted(text, &rules.tables[USER_TABLE]) != COLL_OK) {
            assert_contains(coll_error_message(), "t.json: ");
            continue;
        }
        accepted++;
        table_lint(&rules.tables[USER_TABLE], expect_text, NULL);
        decide_some(&seed, &rules);
        table_free(&rules.tables[USER_TABLE]);
    }
    policy_free(&rules);
    assert_in_range(accepted, ROUNDS / 50, ROUNDS / 2);
}

TEST(settings_of_the_environment)
{
    static const char *const sound[][2] = {
        {"COLL_ALGORITHM",
         "allreduce:two_level/network=ring/segment=64K,bcast:binomial/radix=4,ring"},
        {"COLL_ALGORITHM", "two_level/segment=8"},
        {"COLL_DISABLE", "alltoall,scan"},
        {"COLL_POOL", "64M"},
        {"COLL_TIMEOUT", "1.5"},
        {"COLL_CHECK", "yes"},
        {"COLL_TRANSPORT", "ucx"},
        {"COLL_HELPER_CORES", "3,7"}};
    uint64_t seed = 2;
    int accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const char *const *entry = PICK(&seed, sound);
        char text[ROOM];
        damage(&seed, entry[1], text);
        clearenv();
        setenv(entry[0], text, 1);
        settings given;
        policy rules;
        if (settings_read(&given) != COLL_OK ||
            policy_load(&given, NULL, true, &rules) != COLL_OK) {
            assert_contains(coll_error_message(), entry[0]);
            continue;
        }
        accepted++;
        decide_some(&seed, &rules);
        policy_free(&rules);
    }
    assert_in_range(accepted, ROUNDS / 50, ROUNDS / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(tables),
                                       cmocka_unit_test(settings_of_the_environment)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
