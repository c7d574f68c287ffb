/* Checks a call from any binding, and turns it into bytes and type maps. */
#ifndef MPI_CALLS_TRANSLATION_H
#define MPI_CALLS_TRANSLATION_H

#include "mpi/calls/call.h"
#include "mpi/datatypes/host_packing.h"
#include "mpi/datatypes/user_op.h"

typedef struct translation {
    const mpi_call *call;
    communicator *on;
    roles has;
    operation wanted;
    buffer_types types; /* `wanted` points here if it needs to */
    const type_map
        *own_map; /* one of those types that was made for this call, for the caller to release */
    packed_block *packed; /* for the caller to finish */
} translation;

/* Fills in `wanted`, and opens `user` if the operation is the user's. Returns an MPI
 * error class, which it has not raised; or FOR_HOST. */
int translate(translation *work, user_op *user);

#endif
