/* Copies many blocks of one length, with a specialised loop for each class of lengths. These are
 * the inner loops of packing and unpacking, for type_walk.c and type_map.c. They keep no state, and
 * source and target must not overlap. */
#ifndef RUNTIME_DATATYPES_BLOCK_COPY_H
#define RUNTIME_DATATYPES_BLOCK_COPY_H

#include "support/basics.h"

#include <string.h>

/* The loops for one class of lengths. Each copies `count` blocks of `bytes`, and touches nothing
 * between them. */
typedef struct block_copier {
    void (*strided)(uintptr_t to, ptrdiff_t to_stride, uintptr_t from, ptrdiff_t from_stride,
                    size_t count, size_t bytes);
    void (*gather)(uintptr_t packed, uintptr_t base, const ptrdiff_t *offsets, size_t count,
                   size_t bytes);
    void (*scatter)(uintptr_t packed, uintptr_t base, const ptrdiff_t *offsets, size_t count,
                    size_t bytes);
} block_copier;

/* From this length on, memcpy's wider vectors pay for calling it. */
enum { LONG_BLOCK = 257 };
extern const block_copier *const block_copiers[LONG_BLOCK + 1]
    __attribute__((visibility("hidden")));

static inline const block_copier *block_copier_for(size_t bytes)
{
    return block_copiers[smaller(bytes, LONG_BLOCK)];
}

/* Addresses are integers here, since they may be sums from MPI_BOTTOM, which is NULL. */
static ALWAYS_INLINE void copy_bytes(uintptr_t to, uintptr_t from, size_t bytes)
{
    memcpy((void *)to, (const void *)from, bytes); // NOLINT(performance-no-int-to-ptr)
}

/* Copies a block's first `head` bytes and its last `tail`, which may overlap. With constant
 * lengths, that is a few moves and no branch. */
static ALWAYS_INLINE void copy_ends(uintptr_t to, uintptr_t from, size_t bytes, size_t head,
                                    size_t tail)
{
    copy_bytes(to, from, head);
    if (tail)
        copy_bytes(to + bytes - tail, from + bytes - tail, tail);
}

/* Copies one block of more than 32 bytes. */
static ALWAYS_INLINE void copy_medium_block(uintptr_t to, uintptr_t from, size_t bytes)
{
    size_t done = 0;
    do {
        copy_bytes(to + done, from + done, 32);
        done += 32;
    } while (done < bytes - 32);
    copy_bytes(to + bytes - 32, from + bytes - 32, 32);
}

/* Copies one block of any length except 0. */
static ALWAYS_INLINE void copy_block(uintptr_t to, uintptr_t from, size_t bytes)
{
    if (bytes <= 16) {
        if (bytes >= 8)
            copy_ends(to, from, bytes, 8, 8);
        else if (bytes >= 4)
            copy_ends(to, from, bytes, 4, 4);
        else if (bytes >= 2)
            copy_ends(to, from, bytes, 2, 2);
        else
            copy_bytes(to, from, 1);
    } else if (bytes <= 32) {
        copy_ends(to, from, bytes, 16, 16);
    } else if (bytes < LONG_BLOCK) {
        copy_medium_block(to, from, bytes);
    } else {
        copy_bytes(to, from, bytes);
    }
}

#endif
