/* The time that this process may spend on trying other algorithms: a share of its run time so far,
 * plus what the winners have saved. The job's start opens the budget, and reviews.c reads and
 * updates it, from any thread. Each process has its own; the ranks average theirs in a review. */
#ifndef RUNTIME_MEASURING_BUDGET_H
#define RUNTIME_MEASURING_BUDGET_H

#include "support/time/nanoseconds.h"

#include <stdbool.h>

/* Call once, at the start of the job. `tunes` is set under COLL_TUNE, which may spend more. */
void budget_open(bool tunes);
/* The time left to spend. It is negative after an overrun. */
nanoseconds budget_left(void);
/* Like budget_left, for calls that have never been raced. They get an advance, so that they settle
 * early. */
nanoseconds budget_for_first_search(void);
void budget_add(nanoseconds saved);

#endif
