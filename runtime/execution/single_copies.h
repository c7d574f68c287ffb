/* Performs the executor's steps by which a rank copies straight from or to another process on its
 * node: by loads and stores if the other's block lies in its shared heap, and otherwise through the
 * kernel. Either way needs memory without holes. A rank whose block is out of reach exposes no
 * address, and the two then send the block as a message instead. */
#ifndef RUNTIME_EXECUTION_SINGLE_COPIES_H
#define RUNTIME_EXECUTION_SINGLE_COPIES_H

#include "runtime/execution/execution.h"

/* Returns false if the step has to wait, or has a fault. */
bool take_single_copy_step(execution *active, lane *mine, const step *now);

#endif
