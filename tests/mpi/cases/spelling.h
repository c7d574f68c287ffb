/* Buffers of ints that each rank describes with a derived type of its own choice. */
#ifndef TESTS_MPI_SPELLING_H
#define TESTS_MPI_SPELLING_H

#include "mpi/cases/cases.h"

/* Where one element's ints lie, and how far the next element is; all in ints. */
typedef struct spelling {
    int ints, places[2], lower, extent;
} spelling;

enum { SPELLINGS = 8, FIRST_OF_PAIRS = 3, HOLE = -12345 };
/* The first is plain MPI_INT. From FIRST_OF_PAIRS on, an element has two ints. */
extern const spelling spellings[SPELLINGS];

/* `memory` is what the call gets, and `expected` what it should hold afterwards. */
typedef struct spelt_buffer {
    int *memory, *expected;
    size_t length, origin;
} spelt_buffer;

/* Full of holes, with room for `reach` ints on either side of the origin. */
spelt_buffer buffer_make(size_t reach);
/* The index of a block's i-th int. The block starts `start` ints from the origin. */
size_t buffer_index(const spelt_buffer *buffer, const spelling *spelt, int start, int i);
/* Checks and frees it. */
void buffer_verify(spelt_buffer *buffer);

/* With a base, the type holds that address, and the buffer is MPI_BOTTOM. */
MPI_Datatype spelling_type(const spelling *spelt, const void *base);
void spelling_type_free(MPI_Datatype *type);

#endif
