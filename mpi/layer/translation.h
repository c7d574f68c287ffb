/* Checks a call however it is spelt, turns it into bytes, and stages what is not dense. */
#ifndef MPI_LAYER_TRANSLATION_H
#define MPI_LAYER_TRANSLATION_H

#include "mpi/layer/call.h"
#include "mpi/layer/user_op.h"

typedef struct translation {
    const mpi_call *call;
    communicator *on;
    roles has;
    operation wanted;
    staging stage;
} translation;

/* Fills in `wanted` and `stage`, and opens `user` if the operation is the user's. Returns an MPI
 * error class, which it has not raised; or FOR_HOST. */
int translate(translation *work, user_op *user);

#endif
