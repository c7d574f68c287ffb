/* The steps that cost far more than a call of a function. */
#ifndef RUNTIME_EXECUTION_TRANSFERS_H
#define RUNTIME_EXECUTION_TRANSFERS_H

#include "runtime/execution/execution.h"

/* Returns false if the step has to wait, or has a fault. */
bool take_costly_step(execution *active, lane *mine, const step *now);
void messages_abandon(execution *active, lane *mine);

#endif
