/* The steps of a pass in which ranks may read each other's inputs where they lie: see
 * algorithms/node/views.h. */
#ifndef RUNTIME_EXECUTION_VIEWS_H
#define RUNTIME_EXECUTION_VIEWS_H

#include "runtime/execution/execution.h"

void take_offer_step(const execution *active, lane *mine, const step *offer);

/* These two return false after a fault. */

/* After an await: maps the heap that the awaited rank has offered a buffer in, if it has. */
bool map_offered_buffer(execution *active, const lane *mine);
/* After a step that has read views. A rank whose call has failed may have changed its buffer
 * meanwhile. */
bool views_were_sound(execution *active);

#endif
