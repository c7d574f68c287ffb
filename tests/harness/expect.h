/* Checks for programs that run as jobs, where a failure must end the rank at once. */
#ifndef TESTS_HARNESS_EXPECT_H
#define TESTS_HARNESS_EXPECT_H

#include <coll/coll.h>
#include <stdio.h>
#include <stdlib.h>

static inline void expect_at(int holds, const char *what, const char *file, int line)
{
    if (holds)
        return;
    fprintf(stderr, "%s:%d: expected %s (last error: %s)\n", file, line, what,
            coll_error_message());
    _Exit(1);
}

#define EXPECT(condition) expect_at((condition) != 0, #condition, __FILE__, __LINE__)
#define MUST(call) EXPECT((call) == COLL_OK)

#endif
