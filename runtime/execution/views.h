/* Performs the executor's steps for "views", by which ranks read each other's inputs where they
 * lie. A rank offers its input if that is in its shared heap, and otherwise peers read a copy in
 * its slot. algorithms/node/views.h builds such passes. */
#ifndef RUNTIME_EXECUTION_VIEWS_H
#define RUNTIME_EXECUTION_VIEWS_H

#include "runtime/execution/execution.h"

void take_offer_step(const execution *active, lane *mine, const step *offer);

/* Call after an await. If the awaited rank has offered a buffer, this maps its heap. Returns false
 * after a fault. */
bool map_offered_buffer(execution *active, const lane *mine);
/* Call after a step that has read views. Records a fault and returns false if the call of any rank
 * on the node has failed, since that rank may have changed its buffer meanwhile. */
bool views_were_sound(execution *active);

#endif
