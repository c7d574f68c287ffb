/* Finds and moves the bytes that a loop describes. Offsets count its packed bytes. */
#ifndef RUNTIME_DATATYPES_TYPE_WALK_H
#define RUNTIME_DATATYPES_TYPE_WALK_H

#include "runtime/datatypes/type_loop.h"

/* For any stretch that is not empty. The loop is taken to go on for as long as the stretch does. */
void type_walk_pack(const type_loop *loop, uintptr_t base, size_t offset, size_t bytes,
                    uintptr_t packed);
void type_walk_unpack(const type_loop *loop, uintptr_t base, size_t offset, size_t bytes,
                      uintptr_t packed);

/* Where a packed byte lies. */
typedef struct type_position {
    uintptr_t address;
    size_t run_bytes, left; /* of its run: all, and those from this byte on */
    size_t runs;            /* of that length and `stride` apart, from this one on */
    ptrdiff_t stride;
} type_position;

type_position type_walk_seek(const type_loop *loop, uintptr_t base, size_t offset);

#endif
