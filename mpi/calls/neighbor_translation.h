/* The counterpart of translation.h for the five neighbourhood collectives, also called by
 * call_serve. Whichever the collective, the resulting operation has one block for each edge of the
 * graph. The lists of blocks live in the communicator's record, and the next such call overwrites
 * them. */
#ifndef MPI_CALLS_NEIGHBOR_TRANSLATION_H
#define MPI_CALLS_NEIGHBOR_TRANSLATION_H

#include "mpi/calls/translation.h"

int translate_neighbors(translation *work);

#endif
