/* A test program whose argument names the one case that it runs. */
#ifndef TESTS_HARNESS_NAMED_CASES_H
#define TESTS_HARNESS_NAMED_CASES_H

#include "harness/expect.h"

#include <string.h>

typedef struct named_case {
    const char *name;
    void (*run)(void);
} named_case;

/* clang-format off */
#define NAMED(function) {#function, function}
/* clang-format on */

/* The list ends with an empty entry. */
static inline void run_named_case(const named_case *cases, const char *name)
{
    while (cases->name && strcmp(cases->name, name) != 0)
        cases++;
    EXPECT(cases->name);
    if (cases->run)
        cases->run();
}

#endif
