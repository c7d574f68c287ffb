/* cmocka, after the headers that it needs first. */
#ifndef TESTS_HARNESS_UNIT_H
#define TESTS_HARNESS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* cmocka has a fail() of its own, which tests reach through fail_msg(). */
#include "support/status.h"
#undef fail

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#endif
