/* Checks the arguments of a collective from any binding, and turns its counts and datatypes into
 * the bytes and type maps of the runtime's `operation`. call_serve calls it for every call that
 * misses the fast path. The result points into the `translation` and into the communicator's
 * record, whose lists of blocks the next call overwrites. */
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
    buffer_types types;      /* `wanted.types` points here if the call needs types */
    const type_map *own_map; /* a map made for this call, which the caller must release */
    packed_block *packed;    /* the caller must pass this list to host_packing_finish */
} translation;

/* Fills in `wanted`, and opens `user` if the operation is the user's. Returns an MPI
 * error class, which it has not raised; or FOR_HOST. */
int translate(translation *work, user_op *user);

#endif
