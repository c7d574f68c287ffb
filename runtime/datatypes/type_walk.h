/* Walks a type loop (type_loop.h) to pack, unpack or locate its bytes, for type_map.c. `base` is
 * the address from which the loop's own offsets count, and `offset` counts packed bytes. The
 * functions allocate nothing and keep no state. */
#ifndef RUNTIME_DATATYPES_TYPE_WALK_H
#define RUNTIME_DATATYPES_TYPE_WALK_H

#include "runtime/datatypes/type_loop.h"

/* Pack or unpack a nonempty range. The loop's count is ignored: it repeats for as long as the range
 * needs. */
void type_walk_pack(const type_loop *loop, uintptr_t base, size_t offset, size_t bytes,
                    uintptr_t packed);
void type_walk_unpack(const type_loop *loop, uintptr_t base, size_t offset, size_t bytes,
                      uintptr_t packed);

/* Where a packed byte lies. */
typedef struct type_position {
    uintptr_t address;
    size_t run_bytes, left; /* the length of its run, and the bytes from here to the run's end */
    size_t runs;            /* how many such runs follow `stride` apart, this one included */
    ptrdiff_t stride;
} type_position;

type_position type_walk_seek(const type_loop *loop, uintptr_t base, size_t offset);

#endif
