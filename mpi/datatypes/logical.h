/* Fortran's LOGICAL, whose true is 1 with most compilers and has all bits set with Intel's. */
#ifndef MPI_DATATYPES_LOGICAL_H
#define MPI_DATATYPES_LOGICAL_H

#include "mpi/datatypes/predefined.h"

/* As the MPI library has it for a LOGICAL of the default kind. */
int logical_true(void);
/* The logical operation that gives the MPI library's value; NULL if libcoll has none. */
const reduction *logical_reduction(const datatype *type, coll_op op);

#endif
