/* Gives a source of the library a clock that only the test moves. The build includes this header
 * before the source's own, and the test defines the counter. */
#ifndef TESTS_RUNTIME_MADE_UP_TICKS_H
#define TESTS_RUNTIME_MADE_UP_TICKS_H

#include "support/time/ticks.h"

extern _Atomic ticks made_up_ticks;
#define ticks_now() atomic_load(&made_up_ticks)

#endif
