/* A mirror is host memory that stands in for a device buffer during one call. It is laid out like
 * the buffer, so only the call's base address changes, and holes and gaps are neither read nor
 * written. mpi/calls/device_buffers.c makes mirrors, and whoever completes the call closes them.
 * The functions may call the host MPI, so the helper thread must not use them. */
#ifndef MPI_GPU_MIRROR_H
#define MPI_GPU_MIRROR_H

#include "mpi/datatypes/datatype.h"

typedef struct user_block {
    ptrdiff_t offset; /* in bytes from the buffer's address */
    size_t count;
    datatype type;
} user_block;

typedef struct mirror {
    char *buffer;
    ptrdiff_t shift; /* added to an address in the buffer, it gives the one in the mirror */
    char *memory;
    size_t bytes;
    int count;
    user_block blocks[];
} mirror;

/* The block's data bytes if it lies in device memory, or else 0. Only its ends are looked up. */
size_t block_bytes_on_device(const void *buffer, const user_block *block);

/* Allocates a mirror, to which the caller adds up to `most_blocks` nonempty blocks. NULL if out of
 * memory. */
mirror *mirror_begin(const void *buffer, int most_blocks);
/* mirror_open allocates the host memory and makes private copies of the blocks' derived types.
 * mirror_fill copies the device buffer in. Both return an MPI error class. */
int mirror_open(mirror *made);
int mirror_fill(const mirror *made);

/* The mirrors of one call's input and output. Either may be NULL. */
typedef struct mirrors {
    mirror *input, *output;
    bool has_result;
} mirrors;

/* Finishes with a call's mirrors. If `result` is MPI_SUCCESS, this copies the output back to the
 * device. Returns `result`, or the error of that copy. */
int mirrors_close(mirrors *both, int result);

#endif
