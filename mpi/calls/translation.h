/* Checks a call from any binding, turns it into bytes, and stages what is not dense. */
#ifndef MPI_CALLS_TRANSLATION_H
#define MPI_CALLS_TRANSLATION_H

#include "mpi/calls/call.h"
#include "mpi/datatypes/staging.h"
#include "mpi/datatypes/user_op.h"

typedef struct translation {
    const mpi_call *call;
    communicator *on;
    roles has;
    operation wanted;
    staging staged;
} translation;

/* Fills in `wanted` and `staged`, and opens `user` if the operation is the user's. Returns an MPI
 * error class, which it has not raised; or FOR_HOST. */
int translate(translation *work, user_op *user);

#endif
