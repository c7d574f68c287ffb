/* Hash tables from MPI's predefined datatypes and operations to libcoll's element types and
 * reduction kernels. The fast path of every call looks here. predefined_start fills the tables when
 * the layer starts; after that they are only read, so any thread may use them without a lock. */
#ifndef MPI_DATATYPES_PREDEFINED_H
#define MPI_DATATYPES_PREDEFINED_H

#include "mpi/datatypes/datatype.h"
#include "runtime/kernels/reduction.h"

typedef struct predefined_type {
    datatype type;
    const reduction *reductions[OPS]; /* indexed by coll_op; NULL if the type lacks it */
    bool is_logical;                  /* a Fortran LOGICAL: logical.h has its logical operations */
} predefined_type;

typedef struct predefined_op {
    MPI_Op handle;
    coll_op op; /* 0 for MPI_REPLACE and MPI_NO_OP */
} predefined_op;

/* The tables use linear probing. Spare entries at the end save the search from wrapping round. */
enum { TYPE_BITS = 8, OP_BITS = 6, MOST_TYPES = 80, MOST_OPS = 16 };
extern predefined_type predefined_types[(1 << TYPE_BITS) + MOST_TYPES]
    __attribute__((visibility("hidden")));
extern predefined_op predefined_ops[(1 << OP_BITS) + MOST_OPS]
    __attribute__((visibility("hidden")));

/* The handle's entry in the table, which is all zeros if the type is not predefined. */
static inline predefined_type *predefined_type_of(MPI_Datatype handle)
{
    predefined_type *place = &predefined_types[handle_hash((uintptr_t)handle, TYPE_BITS)];
    while (place->type.handle != handle && place->type.handle)
        place++;
    return place;
}

static inline predefined_op *predefined_op_of(MPI_Op handle)
{
    predefined_op *place = &predefined_ops[handle_hash((uintptr_t)handle, OP_BITS)];
    while (place->handle != handle && place->handle)
        place++;
    return place;
}

void predefined_start(void);

#endif
