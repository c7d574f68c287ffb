/* What a process may spend on measuring: a share of the time that it has run, and what the
 * winners have saved. Any thread may call. */
#ifndef RUNTIME_MEASURING_BUDGET_H
#define RUNTIME_MEASURING_BUDGET_H

#include "support/time/nanoseconds.h"

#include <stdbool.h>

/* At the job's start. A run with COLL_TUNE may spend more. */
void budget_open(bool tunes);
/* Negative after an overrun. */
nanoseconds budget_left(void);
/* The same for calls that have never been raced. They get an advance, so that they settle early. */
nanoseconds budget_for_first_search(void);
void budget_add(nanoseconds saved);

#endif
