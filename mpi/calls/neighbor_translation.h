/* As translation.h, for the neighbourhood collectives. All five get a block for each edge. */
#ifndef MPI_CALLS_NEIGHBOR_TRANSLATION_H
#define MPI_CALLS_NEIGHBOR_TRANSLATION_H

#include "mpi/calls/translation.h"

int translate_neighbors(translation *work);

#endif
