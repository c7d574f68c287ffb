#include "runtime/measuring/budget.h"

#include <stdatomic.h>

/* The budget is the run time divided by one of these. */
enum { USUAL_PART = 125, TUNING_PART = 50 };
/* While the run is too short to have earned a budget, first searches may spend this much on one
 * race, and this much in all. */
#define ADVANCE_FOR_A_RACE (8 * MILLISECOND)
#define WHOLE_ADVANCE (100 * MILLISECOND)

static nanoseconds opened_at, part;
static _Atomic nanoseconds balance;

void budget_open(bool tunes)
{
    opened_at = nanoseconds_now();
    part = tunes ? TUNING_PART : USUAL_PART;
    balance = 0;
}

nanoseconds budget_left(void)
{
    return (nanoseconds_now() - opened_at) / part + balance;
}

nanoseconds budget_for_first_search(void)
{
    return later(budget_left(), earlier(ADVANCE_FOR_A_RACE, WHOLE_ADVANCE + balance));
}

void budget_add(nanoseconds saved)
{
    balance += saved;
}
