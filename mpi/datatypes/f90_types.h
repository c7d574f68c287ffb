/* Finds the runtime's element type for the datatypes of MPI_Type_create_f90_real, _complex and
 * _integer. MPI counts them as predefined, but they have no names and so are not in predefined.h.
 * The translation of a reduction asks on each call; nothing is cached. */
#ifndef MPI_DATATYPES_F90_TYPES_H
#define MPI_DATATYPES_F90_TYPES_H

#include "mpi/datatypes/datatype.h"

/* The element type that `type` stands for, or 0 if it is not one of the F90 types. */
coll_type element_of_f90_type(const datatype *type);

#endif
