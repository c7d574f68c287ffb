#include "harness/random.h"
#include "harness/unit.h"
#include "transport/shared_memory/copying.h"

#include <string.h>

enum { ROOM = 40000, MOST_SHIFT = 4200, ROUNDS = 300, UNTOUCHED = 0xa5 };

static unsigned char source[ROOM + MOST_SHIFT], target[ROOM + MOST_SHIFT], wanted[sizeof target];

static void expect_exact_copies(void (*copy)(void *to, const void *from, size_t bytes))
{
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof source; i++)
        source[i] = (unsigned char)random_next(&seed);
    for (int round = 0; round < ROUNDS; round++) {
        size_t bytes = (size_t)random_below(&seed, round % 2 ? ROOM : 300);
        int from = random_below(&seed, MOST_SHIFT), to = random_below(&seed, MOST_SHIFT);
        memset(target, UNTOUCHED, sizeof target);
        memset(wanted, UNTOUCHED, sizeof wanted);
        memcpy(wanted + to, source + from, bytes);
        copy(target + to, source + from, bytes);
        assert_memory_equal(target, wanted, sizeof target);
    }
}

TEST(cached_copies_are_exact)
{
    expect_exact_copies(copy_cached);
}

TEST(streaming_copies_are_exact)
{
    expect_exact_copies(copy_streaming);
}

TEST(string_copies_are_exact)
{
    expect_exact_copies(copy_by_string);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(cached_copies_are_exact),
                                       cmocka_unit_test(streaming_copies_are_exact),
                                       cmocka_unit_test(string_copies_are_exact)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
