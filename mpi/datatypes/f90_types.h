/* The types that MPI_Type_create_f90_real, _complex and _integer make. They count as predefined,
 * but have no name. */
#ifndef MPI_DATATYPES_F90_TYPES_H
#define MPI_DATATYPES_F90_TYPES_H

#include "mpi/datatypes/datatype.h"

/* The element that such a type stands for, or 0 for any other type. */
coll_type element_of_f90_type(const datatype *type);

#endif
