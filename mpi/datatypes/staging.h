/* Packed copies of a call's buffers, on a rank whose types have holes or another order. */
#ifndef MPI_DATATYPES_STAGING_H
#define MPI_DATATYPES_STAGING_H

#include "mpi/datatypes/datatype.h"

/* Elements of the user's, and where they lie packed. */
typedef struct piece {
    char *address, *packed;
    size_t count;
    datatype type;
    bool read, written; /* by the collective */
    bool holds_map;
} piece;

/* Starts zeroed, and stays so in most calls. */
typedef struct staging {
    piece *pieces;
    size_t count;
    char *memory[2]; /* the input's and the output's */
} staging;

/* Makes room for a buffer's packed bytes and for its pieces. NULL without memory. */
char *staging_reserve(staging *staged, size_t bytes, size_t pieces);
/* Lets the user free the types before the pieces are done with. */
void staging_hold_types(staging *staged);
void staging_pack(const staging *staged);
void staging_unpack(const staging *staged);
/* Leaves it zeroed. */
void staging_free(staging *staged);

#endif
