/* Finds the value of Fortran's .TRUE., which is 1 with most compilers and has all bits set with
 * Intel's. Logical reductions and the flags of Fortran's tests must give the host's value. The host
 * is asked on first use and the answer is cached; any thread that may call MPI may ask. */
#ifndef MPI_DATATYPES_LOGICAL_H
#define MPI_DATATYPES_LOGICAL_H

#include "mpi/datatypes/predefined.h"

/* The MPI library's value of .TRUE. for a LOGICAL of the default kind. */
int logical_true(void);
/* The kernel for `op` that gives the MPI library's value of .TRUE., or NULL if libcoll has none. */
const reduction *logical_reduction(const datatype *type, coll_op op);

#endif
