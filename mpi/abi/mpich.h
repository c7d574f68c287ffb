/* The macros for MPICH's ABI, which Intel MPI and MVAPICH share. Include abi.h instead of this
 * header; it explains the macros. */
#ifndef MPI_ABI_MPICH_H
#define MPI_ABI_MPICH_H

#define HAS_FORTRAN_ENTRIES 1

/* Handles are the same in both languages, and older MPICHs have no functions to convert them. */
#define HANDLES_NEED_CONVERSION 0
#define FROM_FORTRAN(Kind, handle) (handle)
#define TO_FORTRAN(Kind, handle) (handle)

/* The Fortran bindings call the C MPI_* functions, except for mpi_f08 calls that take no buffer. */
#define IN_FORTRAN(X, name, ...) X(mpi_##name##_f08_, __VA_ARGS__)
#define FORTRAN_COLLECTIVES(X) BARRIER_COLLECTIVE(X)
#define FORTRAN_STATUS_IGNORE "MPIR_F08_MPI_STATUS_IGNORE_OBJ"
#define FORTRAN_STATUSES_IGNORE "MPIR_F08_MPI_STATUSES_IGNORE_OBJ"

#define IF_MPIX_PERSISTENT(...)

#endif
