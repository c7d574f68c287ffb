#include "runtime/measuring/budget.h"

#include <stdatomic.h>

/* The run's time is divided by these. A short run may spend the least all the same. */
enum { USUAL_PART = 125, TUNING_PART = 50 };
#define LEAST_BUDGET (20 * MILLISECOND)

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
    return later(LEAST_BUDGET * USUAL_PART, nanoseconds_now() - opened_at) / part + balance;
}

void budget_add(nanoseconds saved)
{
    balance += saved;
}
