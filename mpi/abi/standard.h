/* The standard ABI of MPI 5, whoever implements it. abi.h says what the names mean. */
#ifndef MPI_ABI_STANDARD_H
#define MPI_ABI_STANDARD_H

/* It is an ABI for C, on which any Fortran bindings are built. */
#define HAS_FORTRAN_ENTRIES 0
typedef int MPI_Fint;

#define HANDLES_NEED_CONVERSION 1
#define FROM_FORTRAN(Kind, handle) PMPI_##Kind##_fromint(handle)
#define TO_FORTRAN(Kind, handle) PMPI_##Kind##_toint(handle)

#define IN_FORTRAN(X, name, ...)
#define FORTRAN_COLLECTIVES(X)
#define IF_MPIX_PERSISTENT(...)

#endif
