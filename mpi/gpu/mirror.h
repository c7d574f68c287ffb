/* Host memory that stands in for a device buffer during a call. It is laid out like the buffer, so
 * only an address changes. Holes and gaps are neither read nor written. */
#ifndef MPI_GPU_MIRROR_H
#define MPI_GPU_MIRROR_H

#include "mpi/datatypes/datatype.h"

typedef struct user_block {
    ptrdiff_t offset; /* from the buffer's address */
    size_t count;
    datatype type;
} user_block;

typedef struct mirror {
    char *buffer;
    ptrdiff_t shift; /* from any byte of the buffer to its stand-in */
    char *memory;
    size_t bytes;
    int count;
    user_block blocks[];
} mirror;

/* The bytes of its data if its first or last is device memory, or else 0. */
size_t block_bytes_on_device(const void *buffer, const user_block *block);

/* The caller adds up to so many blocks, none of them empty. NULL without memory. */
mirror *mirror_begin(const void *buffer, int most_blocks);
/* Takes the memory, and holds the blocks' types. These two return an MPI error class. */
int mirror_open(mirror *made);
int mirror_fill(const mirror *made);

/* Those of a call. Either may be NULL. */
typedef struct mirrors {
    mirror *input, *output;
    bool has_result;
} mirrors;

/* Writes the result back, unless the call has ended with an error or FOR_HOST. Returns that, or its
 * own error. */
int mirrors_close(mirrors *both, int result);

#endif
